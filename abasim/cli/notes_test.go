package cli

import (
	"context"
	"testing"

	"github.com/stretchr/testify/assert"

	"abasim.example/abasim"
	"abasim.example/abasim/model"
)

func TestCtrlCNamesAMissingUntil(t *testing.T) {
	ctx, interrupt := context.WithCancel(t.Context())
	interrupt()
	after := func(end abasim.Time) error {
		return new(App).conclude(ctx, []studyCase{{Model: &model.Model{Pause: end}}}, ctx.Err())
	}
	assert.ErrorIs(t, after(abasim.Never), errInterrupted)
	assert.ErrorContains(t, after(abasim.Never), "has no `until`")
	assert.EqualError(t, after(abasim.Hour), "interrupted")
}
