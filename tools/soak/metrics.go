package main

import (
	"bytes"
	"context"
	"fmt"
	"io"
	"net/http"
	"time"

	"github.com/prometheus/common/expfmt"
	"github.com/prometheus/common/model"
)

// A sample is the server's counters and gauges at one time, as NAME for the sum over all labels, and as
// NAME/VALUE for each label's value. A histogram gives its count, and NAME/sum.
type sample struct {
	at     time.Time
	values map[string]float64
}

// call makes an HTTP request and returns the body. Any status but 200 is an error.
func call(ctx context.Context, method, url, token, body string) ([]byte, error) {
	ctx, cancel := context.WithTimeout(ctx, 2*time.Minute)
	defer cancel()
	request, err := http.NewRequestWithContext(ctx, method, url, bytes.NewBufferString(body))
	if err != nil {
		return nil, err
	}
	// A kept-alive connection or a compressor would add to the server's measured memory and files.
	request.Close = true
	request.Header = http.Header{"Accept-Encoding": {"identity"}, "Authorization": {"Bearer " + token}}
	response, err := http.DefaultClient.Do(request)
	if err != nil {
		return nil, err
	}
	defer response.Body.Close()
	answer, err := io.ReadAll(response.Body)
	if err == nil && response.StatusCode != http.StatusOK {
		err = fmt.Errorf("%s answered %s: %s", url, response.Status, answer)
	}
	return answer, err
}

func (s *testbed) sample(ctx context.Context) (sample, error) {
	text, err := call(ctx, http.MethodGet, "http://"+s.metrics+"/metrics", "", "")
	if err != nil {
		return sample{}, err
	}
	parser := expfmt.NewTextParser(model.UTF8Validation)
	now := sample{time.Now(), map[string]float64{}}
	families, err := parser.TextToMetricFamilies(bytes.NewReader(text))
	for name, family := range families {
		for _, m := range family.GetMetric() {
			value := m.GetCounter().GetValue() + m.GetGauge().GetValue() + float64(m.GetHistogram().GetSampleCount())
			now.values[name] += value
			now.values[name+"/sum"] += m.GetHistogram().GetSampleSum()
			for _, label := range m.GetLabel() {
				now.values[name+"/"+label.GetValue()] += value
			}
		}
	}
	return now, err
}
