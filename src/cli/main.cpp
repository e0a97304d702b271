#include "seqsweep/program.hpp"

int main(int count, char** arguments) {
  return seqsweep::run_program(count, arguments);
}
