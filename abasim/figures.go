package abasim

import "sort"

// ReadSome is Read for the metrics at some places in the model's Metrics, none of which may be under `results`.
// It appends their values, and costs in proportion to their number.
func (s *Simulation) ReadSome(to []float64, metrics []int) (_ []float64, err error) {
	defer s.Partitions[0].rescue(&err)
	if err := s.showFlows(); err != nil {
		return to, err
	}
	all, end := s.Model.metrics().series, s.Now()
	for _, metric := range metrics {
		of := all[sort.Search(len(all), func(i int) bool { return all[i].first > metric })-1]
		s.reading.figures = s.appendFigures(s.reading.figures[:0], of.parts, end)
		to = append(to, s.reading.figures[metric-of.first])
	}
	return to, nil
}
