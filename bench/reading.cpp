// Prints the seconds that it takes to read a FASTA file into a data set.

#include "base/task_scope.hpp"
#include "data/data_source.hpp"

int main(int /*count*/, char** arguments) {  // NOLINT(bugprone-exception-escape)
  using namespace seqsweep;
  const Value source =
      resolve_data_source(Value::table({{"classes", Value::table({{"all", arguments[1]}})}}));
  const double start = steady_seconds();
  const Dataset data = load_dataset(source, "");
  fmt::print("{}\n", steady_seconds() - start);
}
