// What the conformance suite does not cover: flags, skips and the shipped experiments.
#include "tests/support/sandbox.hpp"

namespace histofw::test {

BOOST_FIXTURE_TEST_SUITE(gpu_histogram, Sandbox, *needs_gpu())

BOOST_AUTO_TEST_CASE(the_quick_experiment_verifies_every_algorithm) {
  BOOST_TEST(exited_with(histofw("--experiment \"$SHARE\"/experiments/quick.yaml --samples 2 "
                                 "--requireGpu --output out"),
                         0));
  BOOST_TEST(records("out").size() == 10);
  for (const Record& record : records("out")) {
    BOOST_TEST(record.status == Status::ok, record.algorithm << ": " << record.message);
    BOOST_TEST(record.limit > 0);
    BOOST_TEST(record.machine.contains("gpu"));
  }
}

BOOST_AUTO_TEST_CASE(one_card_named_twice_splits_the_input) {
  BOOST_TEST(exited_with(histofw("--algorithm '[atomic_shm, overlap, final]' --devices 0,0 "
                                 "--generate uniform --size 1000001 --samples 2 --output out"),
                         0));
  for (const Record& record : records("out")) {
    BOOST_TEST(record.status == Status::ok);
    BOOST_TEST(format_value(record.params.at("gpus")) == "2");
  }
}

BOOST_AUTO_TEST_CASE(an_impossible_mix_is_skipped_with_the_reason) {
  const std::string command = "--algorithm atomic_shm --generate uniform --size 10 ";
  const Ran copies = histofw(command + "--privCopies 1024");
  BOOST_TEST(exited_with(copies, 2));
  BOOST_TEST(contains(copies.out, "1024 x 128 bins need 524288 bytes of shared memory"));
  BOOST_TEST(contains(histofw(command + "--gpus 64").out, "SKIPPED\nit needs GPU"));
}

BOOST_AUTO_TEST_CASE(adaptive_is_right_with_the_shared_memory_of_older_cards) {
  write("older.yaml", R"(
input:
  - {sampleType: u8, toValue: 255, size: 33M}
  - {sampleType: i32, toValue: [20000, 65535, 300000], size: 3M}
generate: skewed
hostMemory: pinned
samples: 2
algorithm: adaptive
maxSharedMemory: [64, 64k, 96k]
)");
  BOOST_TEST(exited_with(histofw("--experiment older.yaml --output out"), 0));
  for (const Record& record : records("out")) BOOST_TEST(record.status == Status::ok);
}

BOOST_AUTO_TEST_CASE(histo_text_counts_on_the_gpu_without_a_note) {
  const Ran ran = shell("yes Ab | head -c 90000000 | histoText -i - -o -");
  BOOST_TEST(contains(ran.out, "a:30000000\nb:30000000\nc:0\n"));
  BOOST_TEST(ran.err == "");
}

BOOST_AUTO_TEST_SUITE_END()

}  // namespace histofw::test
