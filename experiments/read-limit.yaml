# How close adaptive comes to the device's read limit, on 2 GiB.
name: read-limit
input:
  - {sampleType: u8, toValue: 255, size: 2G}
  - {sampleType: i32, toValue: [255, 2047, 16383, 32767], size: 512M}
generate: [uniform, skewed, constant]
hostMemory: pinned  # only to shorten the uploads
cases:
  - algorithm: adaptive
table: {rows: [sampleType, bins], columns: generate, value: limitShare}
