// fmt's compiled part, built here once. As a header-only library it would be compiled into every
// unit, and as a shared one the programs would need the same version of it wherever they run.
#include <fmt/format-inl.h>

FMT_BEGIN_NAMESPACE
using namespace detail;  // locale_ref moves out of it in version 12

template std::locale locale_ref::get<std::locale>() const;
template auto detail::thousands_sep_impl<char>(locale_ref) -> thousands_sep_result<char>;
template char detail::decimal_point_impl<char>(locale_ref);
template auto dragonbox::to_decimal<float>(float) noexcept -> dragonbox::decimal_fp<float>;
template auto dragonbox::to_decimal<double>(double) noexcept -> dragonbox::decimal_fp<double>;
FMT_END_NAMESPACE
