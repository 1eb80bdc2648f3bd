// The worker: the only code that loads a solution. It sees arrays and sizes, and nothing else.
#pragma once

#include "worker/environment.hpp"

namespace histofw {

// Answers WorkerRequests until the other side closes the socket.
void serve_as_worker(int socket);

int worker_main(const Variables& variables);
// For a process that has its variables and its keeper already.
int work_below_keeper();

}  // namespace histofw
