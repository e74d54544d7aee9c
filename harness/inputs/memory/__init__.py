"""Labels that are in memory: `videos` reads one video's, `batch` one update's, and `split` holds what came so far."""
