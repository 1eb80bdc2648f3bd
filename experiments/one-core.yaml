# simd's three paths on one thread, against serial, on 256 MiB of bytes.
name: one-core
input:
  - {file: inputs/lorem_small.txt, repeatInput: 4k}
  - {generate: [uniform, skewed, constant], size: 256M}
toValue: 255
measure: {samples: 4}
cases:
  - algorithm: serial
  - algorithm: simd
    threads: 1
    isa: [avx512, avx2, portable]
table:
  title: One thread against serial
  rows: [file, generate]
  columns: isa
  where: simd
  value: speedup
