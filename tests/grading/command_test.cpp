// What needs no bubblewrap: a teacher's mistakes, points and --resume.
#include "support/installation.hpp"
#include "tests/grading/class_fixture.hpp"

namespace histofw::test {

BOOST_FIXTURE_TEST_SUITE(grading_command, ClassFixture)

BOOST_AUTO_TEST_CASE(mistakes_are_refused_before_anything_is_written) {
  write("in/one.cpp", transpose_that());
  for (const auto& [grading, message] : std::vector<std::pair<std::string, std::string>>{
           {"corect: 5", "did you mean 'correct'"},
           {"correct: lots", "correct"},
           {"file: solution", "ends in .cu, .cpp or .py"},
           {"speed: {points: 1}", "an entry of speed is"},
           {"speed: {points: 1, limitShare: 0.6}", "such as 60%"},
           {"speed: {points: 1, yardstick: serail, timeRatio: 2}", "did you mean 'serial'"},
           {"visible: nowhere", "does not exist"}}) {
    set_exercise(grading, "algorithm: serial");
    BOOST_TEST(refused_with(grade(), message));
  }
  set_exercise("", "rowz: 5");
  BOOST_TEST(refused_with(grade(), "did you mean 'rows'"));
  set_exercise();
  BOOST_TEST(refused_with(histofw("grade in --experiment class.yaml"), "--output DIR"));
  BOOST_TEST(refused_with(histofw("grade in --experiment class.yaml --output in/out"), "outside"));
  BOOST_TEST(refused_with(histofw("grade in.zip --experiment class.yaml --output out"), "unpack"));
  BOOST_TEST(!exists(path("out")));
  write("out/grades.csv", "the teacher's own");
  BOOST_TEST(refused_with(grade("--resume"), "grade did not make"));
}

BOOST_AUTO_TEST_CASE(without_a_working_bubblewrap_it_refuses) {
  write("in/one.cpp", transpose_that());
  set_exercise();
  const std::string command =
      main_program().string() + " grade in --experiment class.yaml --output out";
  BOOST_TEST(refused_with(shell("PATH=$PWD/bin " + command), "--noSandbox"));
  write("bin/bwrap", "#!/bin/sh\necho no namespaces >&2; exit 1\n");
  BOOST_TEST(
      refused_with(shell("chmod +x bin/bwrap; PATH=$PWD/bin:$PATH " + command), "no namespaces"));
}

BOOST_AUTO_TEST_CASE(flags_that_fail_any_source_fail_no_student) {
  write("in/one.cpp", transpose_that());
  set_exercise("", "compilerFlags: -lno_such_library");
  const Ran ran = grade("--noSandbox");
  BOOST_TEST(exited_with(ran, exit_usage));
  BOOST_TEST(contains(ran.err, "even an empty solution"));
}

BOOST_AUTO_TEST_CASE(points_and_resume) {
  const auto with_points = [&](const std::string& correct) {
    set_exercise("edgeCases: false, correct: " + correct +
                     ", speed: [{points: 2, yardstick: serial, timeRatio: 1000000},"
                     "{points: 10, yardstick: serial, timeRatio: 0.00001},"
                     "{points: 0.5, limitShare: 0.00001%}]",
                 "algorithm: serial");
  };
  with_points("5");
  write("in/right.cpp", transpose_that());
  write("in/mended.cpp", transpose_that("return;"));
  BOOST_TEST_REQUIRE(exited_with(grade("--noSandbox"), 0));
  BOOST_TEST(rows["right"]["points"] == "7.5");
  BOOST_TEST(rows["mended"]["points"] == "0");
  const std::vector<Record> first = records("out");
  BOOST_TEST(refused_with(grade("--noSandbox"), "add --resume"));

  with_points("6");
  write("in/mended.cpp", transpose_that());
  write("in/new.cpp", transpose_that());
  BOOST_TEST(contains(grade("--noSandbox --resume").err, "compiling 2 of 3"));
  for (const char* name : {"right", "mended", "new"}) BOOST_TEST(rows[name]["points"] == "8.5");
  const std::vector<Record> second = records("out");
  BOOST_TEST(second.front().ms.at("kernel").samples == first.front().ms.at("kernel").samples);
  BOOST_TEST(second.back().ms.at("kernel").samples == first.back().ms.at("kernel").samples);
  for (const Record& record : second) {
    BOOST_TEST((record.input == first.front().input));
    BOOST_TEST(record.limit == first.front().limit);
  }

  shell("rm in/new.cpp; echo '{' > out/graded/right.json");
  const Ran third = grade("--noSandbox --resume");
  BOOST_TEST(contains(third.err, "compiling 1 of 2"));
  BOOST_TEST(contains(third.err, "'new' was graded earlier"));
  BOOST_TEST(!exists(path("out/feedback/new.html")));

  const std::string whole_class = read("out/grades.csv");
  shell("mv in all && mkdir in && cp all/right.cpp in/late.cpp");
  BOOST_TEST(refused_with(grade("--noSandbox --resume"), "folder of the whole class"));
  BOOST_TEST(read("out/grades.csv") == whole_class);
  shell(
      R"(rm -r in && mv all in && sed -i 's/"warnings":{/&"busy machine":"",/; s/"",}/""}/' out/graded/right.json)");
  BOOST_TEST(contains(grade("--noSandbox --resume").err, "compiling 1 of 2"));

  shell("sed -i s/48/50/ class.yaml");
  BOOST_TEST(refused_with(grade("--noSandbox --resume"), "list of cases has changed"));
  shell("mv out before");
  grade("--noSandbox");
  BOOST_TEST((records("out").at(0).input.at("seed") != first.front().input.at("seed")));
}

BOOST_AUTO_TEST_CASE(a_changed_course_header_grades_all_again) {
  set_exercise("edgeCases: false", "compilerFlags: -I.");
  write("course.h", "#define GIVES_UP true\n");
  write("in/a.cpp", "#include <course.h>\n" + transpose_that("if (GIVES_UP) return;"));
  grade("--noSandbox");
  expect("a", "wrong");
  BOOST_TEST(contains(grade("--noSandbox --resume").err, "compiling 0 of 1"));
  write("course.h", "#define GIVES_UP false\n");
  grade("--noSandbox --resume");
  expect("a", "ok");
}

BOOST_AUTO_TEST_CASE(some_variants_may_be_ruled_out_but_not_all) {
  set_exercise("edgeCases: false", "defines: {TILE: [8, 32]}");
  write("in/one.cpp", "static_assert(TILE == 32);\n" + transpose_that());
  write("in/none.cpp", "static_assert(TILE == 16);\n" + transpose_that());
  write("in/split.cpp", "void other();\n" + transpose_that("other();"));
  grade("--noSandbox");
  expect("one", "ok");
  expect("none", "compileError");
  expect("split", "compileError", "only one source is compiled");
}

BOOST_AUTO_TEST_CASE(edge_cases_keep_to_the_bound_on_memory) {
  set_exercise("edgeCases: true", "memoryLimit: 200M");
  write("in/hog.cpp", "#include <unistd.h>\n#include <vector>\nstd::vector<char> kept;\n" +
                          transpose_that("if (rows == 1) { kept.assign(600 << 20, 1); pause(); }"));
  grade("--noSandbox");
  expect("hog", "error", "memory");
}

BOOST_AUTO_TEST_CASE(a_run_that_was_disturbed_does_not_count) {
  set_exercise();
  write("in/unlucky.cpp",
        "#include <fcntl.h>\n#include <unistd.h>\n"
        "static const bool is_first = open(\"ran\", O_CREAT | O_EXCL, 0600) >= 0;\n" +
            transpose_that("if (is_first) usleep(200000);"));
  BOOST_TEST_REQUIRE(exited_with(grade("--noSandbox"), 0));
  BOOST_TEST(std::stod(rows["unlucky"]["ms"]) < 200);
}

BOOST_AUTO_TEST_CASE(ctrl_c_keeps_the_finished_grades) {
  set_exercise("edgeCases: false", "timeout: 100s");
  write("in/a.cpp", transpose_that());
  write("in/b.cpp", transpose_that("for (volatile int forever = 1; forever;) {}"));
  const Ran stopped = shell(
      "histofw grade in --experiment class.yaml --output out --noSandbox & "
      "while kill -0 $! && [ ! -e out/graded/a.json ]; do sleep 0.1; done; kill -TERM $!; wait $!");
  BOOST_TEST(exited_with(stopped, exit_interrupted));
  set_exercise("edgeCases: false", "timeout: 500ms");
  BOOST_TEST(contains(grade("--noSandbox --resume").err, "compiling 1 of 2"));
  expect("a", "ok");
  expect("b", "timeout");
}

BOOST_AUTO_TEST_CASE(a_submission_that_just_misses_a_threshold_is_timed_again) {
  use_calm_clock();
  const auto sleeping = [](const std::string& microseconds) {
    return "#include <fcntl.h>\n#include <unistd.h>\n" +
           transpose_that("usleep(" + microseconds + ");");
  };
  write("model.cpp", sleeping("1000"));
  write("in/slow.cpp", sleeping("1900"));
  // Each process adds a byte to the file, and the first three are slow.
  write("count", "");
  write("in/unlucky.cpp",
        "#include <fcntl.h>\n#include <unistd.h>\nstatic const long earlier = [] { const int file "
        "= open(\"" +
            path("count").string() +
            "\", O_WRONLY | O_APPEND); return write(file, \"x\", 1) + lseek(file, 0, SEEK_CUR) - "
            "2; }();\n" +
            sleeping("earlier < 3 ? 1900 : 1000"));
  set_exercise("edgeCases: false, speed: {points: 4, yardstick: model, timeRatio: 1.5}",
               "algorithm: model.cpp");
  const Ran ran = grade("--noSandbox");
  BOOST_TEST(rows["unlucky"]["points"] == "4");
  BOOST_TEST(rows["slow"]["points"] == "0");
  BOOST_TEST(!contains(ran.err, "Use a larger input"));
}

BOOST_AUTO_TEST_CASE(a_yardstick_that_is_too_short_or_fails_an_edge_case_gets_a_warning) {
  use_calm_clock();
  write("model.cpp", transpose_that("if (rows == 1) return;"));
  write("in/class/one/a.cpp", transpose_that());
  write("in/class/two/a.cpp", transpose_that());
  set_exercise("speed: {points: 4, yardstick: model, timeRatio: 1.5}", "algorithm: model.cpp");
  const Ran ran = grade("--noSandbox");
  for (const char* part : {"model fails the edge case cols=1 rows=1", "Use a larger input",
                           "if class holds the whole class"})
    BOOST_TEST(contains(ran.err, part));
}

BOOST_AUTO_TEST_SUITE_END()

}  // namespace histofw::test
