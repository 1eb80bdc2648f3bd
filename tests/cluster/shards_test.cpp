#include "support/text.hpp"
#include "tests/cluster/sweep_sandbox.hpp"
#include "tests/report/made_up.hpp"

namespace histofw::test {

BOOST_FIXTURE_TEST_SUITE(cluster_shards, SweepSandbox)

BOOST_AUTO_TEST_CASE(shards_side_by_side_add_up_to_the_plain_run) {
  BOOST_TEST(exited_with(sweep("--output whole"), 0));
  BOOST_TEST(exited_with(
      shell("seq 3 | xargs -P3 -I@ histofw " + sweep_flags + " --output out --shard @/3"), 0));
  BOOST_TEST(records("out/shard-2-of-3").size() == 4);
  BOOST_TEST(merged("out") == merged("whole"), boost::test_tools::per_element());
}

BOOST_AUTO_TEST_CASE(missing_cases_are_named_and_resumed_under_another_split) {
  sweep("--output out --shard 1/3");
  sweep("--output out --shard 2/3");
  const std::string missing = "4 planned cases are missing:\n  held size=20 step=1\n";
  BOOST_TEST(contains(histofw("report out").out, missing));
  BOOST_TEST(contains(read("out/report.html"), "held size=20 step=4"));
  BOOST_TEST(contains(sweep("--output out --shard 1/1 --resume --dryRun").err, "4 cases"));
  sweep("--output whole");
  BOOST_TEST(contains(histofw("report whole out --output both").out, missing));

  BOOST_TEST(exited_with(sweep("--output out --shard 1/2 --resume"), 0));
  BOOST_TEST(exited_with(sweep("--output out --shard 2/2 --resume"), 0));
  expect_each_once("out", 12);
  BOOST_TEST(!contains(histofw("report out").out, "missing"));
}

BOOST_AUTO_TEST_CASE(a_folder_takes_one_sweep) {
  sweep("--output out --shard 1/3");
  BOOST_TEST(refused_with(sweep("--output out --shard 1/3"), "already has results"));
  BOOST_TEST(refused_with(sweep("--output out --shard 1/2"), "already has results"));
  BOOST_TEST(refused_with(sweep("--output out --resume"), "--shard 1/1 --resume"));
  const std::string wider = "--output out --shard 1/1 --resume --set 'step=[1, 2, 3, 4, 5]'";
  BOOST_TEST(refused_with(sweep(wider), "the cases have changed"));
  BOOST_TEST(refused_with(shell("flock out/shard-1-of-3/results.jsonl histofw " + sweep_flags +
                                " --output out --shard 2/2 --resume"),
                          "another run is writing"));
  expect_each_once("out", 4);
  std::filesystem::remove(path("out/planned.jsonl"));
  BOOST_TEST(exited_with(sweep(wider), 0));
  expect_each_once("out", 15);
}

BOOST_AUTO_TEST_CASE(a_shard_reads_only_its_own_inputs) {
  write("files.yaml", "algorithm: serial\nsamples: 1\nfile: [a, b]\n");
  write("a", "first");
  write("b", "second");
  const std::string run = "--experiment files.yaml --output out --resume --shard ";
  BOOST_TEST(exited_with(histofw(run + "1/2"), 0));
  std::filesystem::remove(path("a"));
  BOOST_TEST(exited_with(histofw(run + "2/2"), 0));
  write("b", "changed");
  BOOST_TEST(refused_with(histofw(run + "2/2"), "'b' has changed"));
}

BOOST_AUTO_TEST_CASE(a_shard_takes_standard_input_and_may_be_empty) {
  const std::string run = "printf abc | histofw --samples 1 --output out --resume - --shard ";
  for (const char* shard : {"1/2", "2/2", "1/2"}) BOOST_TEST(exited_with(shell(run + shard), 0));
  expect_each_once("out", 1);
  BOOST_TEST(records("out/shard-1-of-2").at(0).work_items == 3);
}

BOOST_AUTO_TEST_CASE(bad_flags_write_nothing) {
  for (const char* shard : {"0/2", "3/2", "2", "1/0", "a/b", "1/2/3", "/", "1/9999999999"}) {
    BOOST_TEST(refused_with(sweep(std::string("--output out --shard ") + shard), "takes I/N"));
  }
  BOOST_TEST(refused_with(sweep("--shard 1/2"), "needs --output"));
  BOOST_TEST(refused_with(histofw("--shard 1/1 --output out --save x sweep.yaml"), "cannot go"));
  BOOST_TEST(refused_with(histofw("--shard 1/1 --output out absent.txt"), "absent.txt"));
  BOOST_TEST(!std::filesystem::exists(path("out")));
}

// As Slurm cancels a task, with the worker first.
BOOST_AUTO_TEST_CASE(a_signal_to_every_process_is_no_crash) {
  write("hold-2", "");
  const Ran ran = shell("histofw " + sweep_flags +
                        " --output out --shard 1/1 & until [ -s worker.pid ]; do sleep 0.02; done;"
                        "kill $(cat worker.pid); sleep 0.2; kill $!; wait $!");
  BOOST_TEST(exited_with(ran, exit_interrupted));
  BOOST_TEST(records("out/shard-1-of-1").size() == 1);
}

BOOST_AUTO_TEST_CASE(the_share_of_the_machine_is_kept) {
  const std::string run = " histofw " + sweep_flags + " --set step=1 --size 10 --output ";
  const Ran ran = shell("SLURM_CPUS_ON_NODE=1 CUDA_VISIBLE_DEVICES=3,5" + run + "stated");
  BOOST_TEST(contains(ran.err, "held printed: CUDA_VISIBLE_DEVICES=3,5"));
  shell("taskset -c $(awk '/Cpus_allowed_list/ {print $2 + 0}' /proc/self/status)" + run + "bound");
  for (const char* folder : {"stated", "bound"}) {
    BOOST_TEST(format_value(records(folder).at(0).machine.at("cores")) == "1");
  }
  for (const char* limit : {"SLURM_MEM_PER_NODE=64", "SLURM_MEM_PER_CPU=64 SLURM_CPUS_ON_NODE=1"}) {
    BOOST_TEST(refused_with(shell(limit + std::string(" histofw --generate uniform --size 65M")),
                            format_bytes(64 << 20) + " is available"));
  }
}

BOOST_AUTO_TEST_CASE(shards_from_two_gpu_models_stay_apart) {
  for (const std::string model : {"1", "2"}) {
    Record record = made_up("tiled", {model == "1" ? 111.0 : 222.0});
    record.machine["gpu"] = "Card " + model;
    write("out/shard-" + model + "-of-2/results.jsonl", format_record(record) + '\n');
  }
  const Ran ran = shell("histofw report out | grep tiled");
  BOOST_TEST(occurrences(ran.out, "Card 1") == 1);
  BOOST_TEST(occurrences(ran.out, "Card 2") == 1);
}

BOOST_AUTO_TEST_SUITE_END()

}  // namespace histofw::test
