# Takes out of release 1.2's C suite what later releases changed on purpose.
