package webhook

import (
	"bytes"
	"encoding/json"
	"errors"
	"fmt"
	"log/slog"
	"net/http"
	"net/netip"
	"strings"
	"sync"
	"testing"
	"testing/synctest"
	"time"
	"unicode/utf8"

	"github.com/salient-net/salient/server/internal/match/evidence"
	"github.com/salient-net/salient/server/internal/ops/stream"
)

const address = "https://hooks.invalid/api/webhooks/1/secret"

type message struct {
	Content  string `json:"content"`
	Flags    int    `json:"flags"`
	Mentions *struct {
		Parse []string `json:"parse"`
	} `json:"allowed_mentions"`
	at time.Time
}

// A channel is a receiver in memory, with a stream and webhooks that post to it.
type channel struct {
	*stream.Stream
	set *Set
	log bytes.Buffer

	mu       sync.Mutex
	messages []message
	// answer, if set, answers in place of the receiver.
	answer func(r *http.Request) (*http.Response, error)
}

func newChannel(t *testing.T, config Config) *channel {
	c := &channel{}
	log := slog.New(slog.NewTextHandler(&c.log, nil))
	var err error
	c.Stream, err = stream.Open("", stream.Limits{}, log)
	if err != nil {
		t.Fatal(err)
	}
	c.set = New(c.Stream, func() string { return "```@here" }, log)
	c.set.client.Transport = c
	config.URL = address
	c.set.Apply([]Config{config})
	return c
}

func (c *channel) close() {
	c.Close()
	c.set.Close()
}

func (c *channel) answerWith(answer func(r *http.Request) (*http.Response, error)) {
	c.mu.Lock()
	defer c.mu.Unlock()
	c.answer = answer
}

func (c *channel) RoundTrip(r *http.Request) (*http.Response, error) {
	c.mu.Lock()
	answer := c.answer
	c.mu.Unlock()
	if answer != nil {
		return answer(r)
	}
	m := message{at: time.Now()}
	err := json.NewDecoder(r.Body).Decode(&m)
	c.mu.Lock()
	defer c.mu.Unlock()
	c.messages = append(c.messages, m)
	return &http.Response{StatusCode: http.StatusNoContent, Body: http.NoBody}, err
}

func (c *channel) text() (all string) {
	for _, m := range c.messages {
		all += m.Content
	}
	return all
}

func TestUsersTextStaysInItsCodeBlockAndPingsNoOne(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		c := newChannel(t, Config{Events: []string{"chat"}})
		who := evidence.Person{Name: "``` <@&1> **x**", Address: netip.MustParseAddr("192.0.2.1")}
		for i := range 60 {
			c.Report(evidence.Event{Kind: evidence.Chat, Player: who, Text: fmt.Sprint("line ", i, "\n```@everyone [a](https://a.invalid) ", strings.Repeat("é`", 5*i))})
			c.Report(evidence.Event{Kind: evidence.Kill})
		}
		time.Sleep(5 * time.Minute)
		c.close()
		for i, m := range c.messages {
			inside := strings.TrimSuffix(strings.TrimPrefix(m.Content, "```\n"), "```")
			if len(inside) != len(m.Content)-7 || strings.Contains(inside, "`") || utf8.RuneCountInString(m.Content) > 2000 {
				t.Errorf("the content is %q", m.Content)
			}
			if m.Mentions == nil || m.Mentions.Parse == nil || len(m.Mentions.Parse) != 0 || m.Flags != 4 {
				t.Errorf("it may ping or embed: %+v", m)
			}
			if i > 0 && m.at.Sub(c.messages[i-1].at) < 2*time.Second {
				t.Error("it posts more than 30 times a minute")
			}
		}
		if text := c.text(); strings.Count(text, " chat ") != 60 || strings.Contains(text, "kill") || strings.Contains(text, "192.0.2.1") {
			t.Errorf("it posted %s", text)
		}
	})
}

func TestAWebhookThatIsDownOrSlowCatchesUpAndLosesChatBeforeBans(t *testing.T) {
	//nolint:unparam // each has the signature of a round trip
	failures := map[string]func(r *http.Request) (*http.Response, error){
		"refused": func(*http.Request) (*http.Response, error) { return nil, errors.New("connection refused") },
		"failing": func(*http.Request) (*http.Response, error) {
			return &http.Response{StatusCode: http.StatusBadGateway, Body: http.NoBody}, nil
		},
		"redirecting": func(r *http.Request) (*http.Response, error) {
			if r.URL.String() != address {
				t.Error("it followed a redirect")
			}
			return &http.Response{StatusCode: http.StatusTemporaryRedirect, Header: http.Header{"Location": {"https://other.invalid"}}, Body: http.NoBody}, nil
		},
		"hanging": func(r *http.Request) (*http.Response, error) {
			<-r.Context().Done()
			return nil, r.Context().Err()
		},
	}
	for name, failure := range failures {
		synctest.Test(t, func(t *testing.T) {
			c := newChannel(t, Config{Events: []string{"chat", "sanction"}})
			c.answerWith(failure)
			c.Report(evidence.Event{Kind: evidence.Sanction, Action: "ban"})
			for range 1500 {
				c.Report(evidence.Event{Kind: evidence.Chat})
				time.Sleep(time.Second)
			}
			c.answerWith(nil)
			time.Sleep(10 * time.Minute)
			c.close()
			text, log := c.text(), c.log.String()
			if strings.Count(text, "sanction ban") != 1 || strings.Count(text, " chat") != 999 || !strings.Contains(text, "(501 events were left out") || c.set.Counters().Dropped != 501 {
				t.Errorf("%s: %+v, and it posted %.300s", name, c.set.Counters(), text)
			}
			if strings.Count(log, "\n") != 2 || strings.Contains(log, "secret") {
				t.Errorf("%s: the log has %s", name, log)
			}
		})
	}
}

func TestItWaitsAsLongAsItIsAsked(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		c := newChannel(t, Config{})
		c.answerWith(func(*http.Request) (*http.Response, error) {
			c.answerWith(nil)
			return &http.Response{StatusCode: http.StatusTooManyRequests, Header: http.Header{"Retry-After": {"42.5"}}, Body: http.NoBody}, nil
		})
		began := time.Now()
		c.Report(evidence.Event{Kind: evidence.Report})
		time.Sleep(time.Minute)
		c.close()
		if len(c.messages) != 1 || c.messages[0].at.Sub(began).Round(time.Second) != 43*time.Second {
			t.Errorf("it posted %+v", c.messages)
		}
	})
}

func TestAReloadKeepsAnUnchangedWebhookAndAStopPostsTheLastEvents(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		c := newChannel(t, Config{Addresses: true})
		c.Report(evidence.Event{Kind: evidence.Report, Text: "first"})
		time.Sleep(time.Second)
		c.Report(evidence.Event{Kind: evidence.Report, Text: "second", Player: evidence.Person{Address: netip.IPv6Loopback()}})
		time.Sleep(time.Second / 2)
		c.set.Apply([]Config{{URL: address, Addresses: true}})
		c.Report(evidence.Event{Kind: evidence.Report, Text: "third"})
		c.close()
		for _, want := range []string{"first", `from ::1: "second"`, "third"} {
			if strings.Count(c.text(), want) != 1 {
				t.Errorf("it posted %s", c.text())
			}
		}
	})
}

func TestAWrongWebhookIsRefusedWithoutShowingItsURL(t *testing.T) {
	for want, config := range map[string]Config{
		"https://":                 {URL: "hooks.invalid/secret"},
		"has a space":              {URL: address + "\u00a0"},
		`"kills" is not a kind of`: {URL: address, Events: []string{"kills"}},
	} {
		if err := config.Check(); err == nil || !strings.Contains(err.Error(), want) || strings.Contains(err.Error(), "secret") {
			t.Errorf("%+v gives %v", config, err)
		}
	}
}
