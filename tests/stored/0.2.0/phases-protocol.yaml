name: own-phases
family: phases
relaxed: intended
order: phases-then-videos
absent: score
undefined: zero
spread: population
