// How a problem and a solution, which share no header, state the parameters of their functions.
// It includes nothing, so that it adds next to nothing to a solution's compile time.
#pragma once

struct CUstream_st;  // NOLINT(readability-identifier-naming): cudaStream_t points to this

#ifdef __CUDACC__
// NOLINTBEGIN(readability-identifier-naming)
struct __half;
struct __nv_bfloat16;
struct __nv_fp8_e4m3;
struct __nv_fp8_e5m2;
// NOLINTEND(readability-identifier-naming)
#endif

namespace histofw::detail {

struct Text {
  char letters[1024] = {};
  unsigned length = 0;

  constexpr void add(char letter) {
    if (length + 1 < sizeof letters) letters[length++] = letter;
  }
  constexpr void add(const char* words) {
    while (*words != '\0') add(*words++);
  }
  constexpr void add_number(unsigned long number) {
    if (number >= 10) add_number(number / 10);
    add(static_cast<char>('0' + number % 10));
  }
};

// A float of 2 bytes with the letter 'f' is f16, and one of 1 byte is e5m2. These are the others.
inline constexpr char bf16_kind = 'B';
inline constexpr char e4m3_kind = 'E';
constexpr bool is_float_kind(char kind) {
  return kind == 'f' || kind == bf16_kind || kind == e4m3_kind;
}

template <class T>
inline constexpr char kind_of_class = 's';
#ifdef __CUDACC__
template <>
inline constexpr char kind_of_class<__half> = 'f';
template <>
inline constexpr char kind_of_class<__nv_bfloat16> = bf16_kind;
template <>
inline constexpr char kind_of_class<__nv_fp8_e4m3> = e4m3_kind;
template <>
inline constexpr char kind_of_class<__nv_fp8_e5m2> = 'f';
#endif

// NumPy's letters for bool and the numbers, and 's' for a struct.
template <class T>
constexpr char kind_of() {
  if constexpr (__is_class(T) || __is_union(T)) {
    return kind_of_class<T>;
  } else if constexpr (__is_enum(T)) {
    return kind_of<__underlying_type(T)>();
  } else if constexpr (static_cast<T>(2) == static_cast<T>(1)) {
    return 'b';
  } else if constexpr (static_cast<T>(1) / 2 > 0) {
    return static_cast<T>(257) == static_cast<T>(256) ? bf16_kind : 'f';
  } else {
    return static_cast<T>(-1) < static_cast<T>(1) ? 'i' : 'u';
  }
}

// Such as "i4" for int, "f8*" for double* and "cf4*" for const float*.
template <class T>
struct TypeCode {
  static constexpr void add_to(Text& text) {
    text.add(kind_of<T>());
    text.add_number(sizeof(T));
  }
};
template <class T>
struct TypeCode<const T> {
  static constexpr void add_to(Text& text) {
    text.add('c');
    TypeCode<T>::add_to(text);
  }
};
template <class T>
struct TypeCode<T*> {
  static constexpr void add_to(Text& text) {
    TypeCode<T>::add_to(text);
    text.add('*');
  }
};
// No problem asks for a reference, so the user is shown the right declaration.
template <class T>
struct TypeCode<T&> {
  static constexpr void add_to(Text& text) { text.add("reference"); }
};
template <>
struct TypeCode<void> {
  static constexpr void add_to(Text& text) { text.add("void"); }
};
template <>
struct TypeCode<CUstream_st*> {
  static constexpr void add_to(Text& text) { text.add("stream"); }
};

template <class... Parameters>
struct Caller;
template <>
struct Caller<> {
  template <class Function, class... Ready>
  static void call(Function function, void* const* /*addresses*/, Ready... ready) {
    function(ready...);
  }
};
// Calls a function with the values at `addresses`.
template <class Next, class... Rest>
struct Caller<Next, Rest...> {
  template <class Function, class... Ready>
  static void call(Function function, void* const* addresses, Ready... ready) {
    Caller<Rest...>::call(function, addresses + 1, ready..., *static_cast<Next*>(*addresses));
  }
};
template <class Next, class... Rest>
struct Caller<Next&, Rest...> : Caller<Next, Rest...> {};

}  // namespace histofw::detail
