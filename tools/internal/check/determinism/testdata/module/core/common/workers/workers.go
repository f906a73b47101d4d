package workers

func Schedule(c chan int) {
	go close(c)
	select {
	case <-c:
	default:
	}
}
