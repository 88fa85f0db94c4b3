package player_test

import (
	"testing"
	"time"

	"github.com/stretchr/testify/require"

	"abasim.example/abasim"
	"abasim.example/abasim/lab/player"
	"abasim.example/abasim/model"
)

// BenchmarkPlay plays ten days of the airport, which is several times what the journal keeps.
func BenchmarkPlay(b *testing.B) {
	messages := uint64(0)
	for b.Loop() {
		m, err := model.Load("../../../bench/models/airport.yaml", model.Options{Until: "10d"})
		require.NoError(b, err)
		p := player.New(m, nil)
		p.ToTime(abasim.Never)
		p.Work(time.Hour)
		require.True(b, p.Status().Ended)
		messages += p.Status().Messages
		p.Close()
	}
	b.ReportMetric(float64(b.Elapsed().Nanoseconds())/float64(messages), "ns/message")
}
