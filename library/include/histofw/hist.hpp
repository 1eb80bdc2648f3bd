// Exact histograms on the CPU and the GPU. The counts are those of NumPy 2 for the same call.
#pragma once

#include <cstddef>
#include <cstdint>
#include <type_traits>

struct CUstream_st;  // NOLINT(readability-identifier-naming): cudaStream_t points to this

namespace histofw::hist {

enum class Type : std::uint8_t { u8, i8, u16, i16, u32, i32, u64, i64, f16, bf16, f32, f64 };

// A pointer and what it points to. Only f16 and bf16 need naming: {pointer, Type::f16}.
// Plain char, whose sign differs between processors, and std::byte are u8.
struct Pointer {
  const void* data = nullptr;
  Type type = Type::u8;

  Pointer() = default;
  Pointer(const void* pointer, Type element) : data(pointer), type(element) {}
  Pointer(const char* pointer) : data(pointer) {}
  Pointer(const std::byte* pointer) : data(pointer) {}
  template <class T>
  Pointer(const T* pointer) : data(pointer) {
    static_assert(std::is_arithmetic_v<T> && sizeof(T) <= 8, "name the type: {pointer, Type::f16}");
    constexpr int width = sizeof(T) == 8 ? 3 : sizeof(T) / 2;
    type = std::is_integral_v<T> ? static_cast<Type>(2 * width + std::is_signed_v<T>)
                                 : (sizeof(T) == 4 ? Type::f32 : Type::f64);
  }
};

// A bin holds its lower edge, and the last one its upper edge too. Other samples are ignored.
class Bins {
 public:
  // One for each of the integers from `first` on.
  static Bins values(std::size_t count, std::int64_t first = 0);
  // Of equal width, with the edges that NumPy makes for range=(low, high).
  static Bins even(std::size_t count, double low, double high);
  // Between `edge_count` edges that never decrease: float, double, or of the samples' 64-bit
  // integer type. They are not copied, and lie in the same kind of memory as the samples.
  static Bins edges(Pointer edges, std::size_t edge_count);

  std::size_t size() const { return count_; }

 private:
  friend struct Rule;
  enum class Kind : std::uint8_t { none, values, even, edges };

  Kind kind_ = Kind::none;
  std::size_t count_ = 0;
  std::int64_t first_ = 0;
  double low_ = 0;
  double high_ = 0;
  Pointer edges_;
};

inline constexpr std::size_t most_axes = 8;

// It is no aggregate, because nvcc 12.0 silently drops designated initialisers that follow a gap.
struct Request {
  Request(Pointer its_samples, std::size_t its_length, Bins its_bins)
      : samples(its_samples), length(its_length), bins(its_bins) {}

  Pointer samples;
  std::size_t length;  // of one row
  Bins bins;
  Pointer y_samples{};  // with y_bins, for pairs
  Bins y_bins{};
  Pointer weights{};           // float or double, one for each sample
  std::size_t rows = 1;        // they lie end to end, and each gets a histogram
  bool add = false;            // to what the result holds, instead of replacing it
  bool deterministic = false;  // sums have the same bits on every run and processor
  std::size_t stride = 1;      // from a sample to its axis's next; at least 1, and 3 for x, y, z

  // Gives the histogram one more dimension. The first call sets y_samples and y_bins.
  void add_axis(Pointer its_samples, Bins its_bins);

 private:
  friend struct Problem;
  struct Axis {
    Pointer samples;
    Bins bins;
  };

  Axis further_[most_axes - 2]{};
  std::size_t further_count_ = 0;
};

// The result is a row-major array of rows x bins x y_bins and so on: counts, or with weights their
// sums. It must not overlap the request's arrays. All of these throw std::invalid_argument for a
// faulty request, before they write anything.

// On the CPU, with at most `threads` threads. 0 is all the cores that the process may use.
void histogram(const Request& request, std::uint64_t* counts, int threads = 0);
void histogram(const Request& request, double* sums, int threads = 0);

// Device memory for one call at a time, whose contents do not matter.
struct Scratch {
  void* data = nullptr;
  std::size_t bytes = 0;
};

// Deterministic sums need this much. Very many bins are faster with it. Often it is 0.
// Only the arrays' types matter here, so their pointers may still be null.
std::size_t gpu_scratch_bytes(const Request& request);

// On the current device, with every pointer in its memory. These queue work on `stream`, and
// neither allocate nor wait. They throw std::runtime_error if CUDA refuses the work.
void gpu_histogram(const Request& request, std::uint64_t* counts, CUstream_st* stream = nullptr,
                   Scratch scratch = {});
void gpu_histogram(const Request& request, double* sums, CUstream_st* stream = nullptr,
                   Scratch scratch = {});

}  // namespace histofw::hist
