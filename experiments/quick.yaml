# Every histogram algorithm on 16 MiB of text. It takes seconds.
name: quick
input:
  file: inputs/lorem_small.txt
  repeatInput: 256
measure: {timeBudget: 200ms}
cases:
  - algorithm: [serial, simd, naive, atomic, atomic_shm, overlap, final, adaptive, hybrid, cub]
