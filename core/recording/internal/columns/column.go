package columns

import (
	"math/bits"

	"github.com/salient-net/salient/core/internal/structlayout"
	"github.com/salient-net/salient/schema"
)

// predictors is how many ways there are to predict a column's values.
const predictors = schema.ReplayPredictorPreviousAsContext + 1

const contexts = 31

// codeColumn encodes values, or decodes into them. They are split into series of the given lengths. Each value is
// coded as its residual: its difference from a prediction. The first value of a series is predicted to be the
// first of the previous series.
func codeColumn(c *coder, values []uint64, series []int, width int, predictor schema.ReplayPredictor) {
	var starts model
	var models [contexts]model
	var first uint64
	mask := ^uint64(0) >> (64 - 8*width)
	for _, length := range series {
		first = (first + uint64(c.number(&starts, structlayout.SignExtend(values[0]-first, width)))) & mask
		values[0] = first
		// recentError is a decaying sum of the residuals. It chooses the context, as large ones tend to follow
		// large ones.
		var recentError uint64
		for i := 1; i < length; i++ {
			expected := values[i-1]
			context := uint64(min(bits.Len64(recentError), contexts-1))
			switch {
			case predictor == schema.ReplayPredictorLinear && i >= 2:
				expected += values[i-1] - values[i-2]
			case predictor == schema.ReplayPredictorThreeBack && i >= 3:
				expected = values[i-3]
			case predictor == schema.ReplayPredictorPreviousAsContext:
				context = expected % contexts
			}
			residual := c.number(&models[context], structlayout.SignExtend(values[i]-expected, width))
			values[i] = (expected + uint64(residual)) & mask
			recentError = recentError/2 + 4*uint64(max(residual, -residual))
		}
		values = values[length:]
	}
}
