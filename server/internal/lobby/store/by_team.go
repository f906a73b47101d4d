package store

import (
	"strconv"
	"strings"
)

// A byTeam is a number for each team of a match, as a row has them.
type byTeam struct {
	count, a, b int
	// later has those of the teams after the second, with commas between.
	later string
}

func byTeamOf(numbers []int) byTeam {
	row := byTeam{count: len(numbers)}
	if len(numbers) < 2 {
		return row
	}
	row.a, row.b = numbers[0], numbers[1]
	var later []string
	for _, number := range numbers[2:] {
		later = append(later, strconv.Itoa(number))
	}
	row.later = strings.Join(later, ",")
	return row
}

func (row *byTeam) fields() args { return args{&row.count, &row.a, &row.b, &row.later} }

// numbers undoes byTeamOf. Its result is never nil, which JSON would write as null.
func (row *byTeam) numbers() []int {
	numbers := make([]int, row.count)
	copy(numbers, append([]int{row.a, row.b}, parseNumbers(row.later)...))
	return numbers
}

// parseNumbers reads a list that the store has written, with commas between.
func parseNumbers(text string) (numbers []int) {
	for entry := range strings.FieldsFuncSeq(text, func(r rune) bool { return r == ',' }) {
		number, _ := strconv.Atoi(entry)
		numbers = append(numbers, number)
	}
	return numbers
}
