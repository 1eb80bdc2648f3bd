# The block size of naive (4 MiB of text), atomic (256 MiB) and final (2 GiB).
name: sweep-blocks
input: {file: inputs/lorem_small.txt, hostMemory: pinned}
measure: {samples: 4}
blockSize: {from: 32, to: 1024, factor: 2}
cases:
  - {algorithm: naive, repeatInput: 64}
  - {algorithm: atomic, repeatInput: 4k}
  - {algorithm: final, repeatInput: 32k}
table: {rows: [algorithm, bytes], columns: blockSize}
