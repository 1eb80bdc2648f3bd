// Public instances with known optima.
#pragma once

#include <string>

#include "support/text.hpp"
#include "tests/support/sandbox.hpp"

namespace histofw::test {

// `algorithms` is a list in YAML. Each file is loaded once for all of them.
inline void expect_known_optima(const Sandbox& sandbox, const std::string& algorithms,
                                std::size_t count) {
  const std::pair<std::string, std::string> optima[] = {
      {"k10x25.txt", "874"},
      {"k50x25k.txt", "25409"},
      {"k100x20M.txt", "43635511"},
      {"knapPI_1_100_1000_1", "9147"},
      {"knapPI_1_10000_1000_1", "563647"},
      {"knapPI_3_100_1000_1", "2397"},
      {"knapPI_3_10000_1000_1", "146919"},
      {"n_800_c_1000000_g_2_f_0.3_eps_0.01_s_300.in", "545077"},
  };
  for (const auto& [file, optimum] : optima) {
    BOOST_TEST_INFO_SCOPE(file);
    const Ran ran = sandbox.histofw(
        "--workload knapsack --samples 1 --set 'algorithm=" + algorithms + "' --output " + file +
        (file.starts_with("knapPI") ? " --columns profit,weight " : " ") +
        shell_word(test_data("knapsack/" + file).string()));
    BOOST_TEST(exited_with(ran, 0));
    const std::vector<Record> records = sandbox.records(file);
    BOOST_TEST(records.size() == count);
    for (const Record& record : records) {
      BOOST_TEST(record.answer.ends_with("The optimal profit is " + optimum),
                 record.algorithm << ": " << record.answer << record.message);
    }
  }
}

}  // namespace histofw::test
