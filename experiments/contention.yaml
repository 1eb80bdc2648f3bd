# histoText's kernel on 1 GiB of text with few and with many different characters.
name: contention
input:
  - file: [inputs/one_letter.txt, inputs/four_letters.txt, inputs/hex_digits.txt]
    repeatInput: 256k
  - file: inputs/lorem_small.txt
    repeatInput: 16k
fromValue: 32
toValue: 126
hostMemory: pinned  # only to shorten the uploads
cases:
  - algorithm: atomic_shm
    privCopies: {from: 1, to: 32, factor: 2}
  - {algorithm: atomic, samples: 2}
table:
  rows: file
  columns: [algorithm, privCopies]
