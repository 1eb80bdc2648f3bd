// A download in in/, which is staged but not compiled.
#pragma once

#include <map>
#include <string>

#include "grading/staging.hpp"
#include "tests/support/sandbox.hpp"

namespace histofw::test {

struct DownloadFixture : Sandbox {
  void hand_in(std::initializer_list<std::string> names) const {
    for (const std::string& name : names) write("in/" + name, "void solve();");
  }

  // For each student, the source or else the status.
  std::map<std::string, std::string> sources(const std::string& wanted = "") {
    std::map<std::string, std::string> found;
    for (const Submission& one : find_submissions(path("in"), {})) {
      last = stage_submission(one, wanted, path("copy" + std::to_string(++copies)),
                              GradingSandbox(GradingSandbox::Kind::only_limits, {}, {}));
      found[one.name] = last.refusal ? grade_status_name(last.refusal->status)
                                     : last.source.lexically_relative(last.files()).string();
    }
    return found;
  }

  void expect_sources(const std::map<std::string, std::string>& expected,
                      const std::string& wanted = "") {
    auto found = sources(wanted);
    BOOST_TEST(found.size() == expected.size());
    for (const auto& [name, source] : expected)
      BOOST_TEST(found[name] == source, name << ": " << found[name]);
  }

  // Each as "name/id ", or "name/id/late ".
  std::string students() const {
    std::string text;
    for (const Submission& one : find_submissions(path("in"), {}))
      text += one.name + "/" + one.id + (one.is_late ? "/late " : " ");
    return text;
  }

  Staged last;
  int copies = 0;
};

}  // namespace histofw::test
