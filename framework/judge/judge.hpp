// The judge: the only code that loads a problem. It holds the answers and a clock of its own.
#pragma once

namespace histofw {

// Answers JudgeRequests until the front process closes the socket.
int judge_main();
// For a process that has its keeper already.
int judge_below_keeper();

}  // namespace histofw
