#include <set>

#include "analysis/track.hpp"
#include "base/text.hpp"
#include "cli/command.hpp"
#include "cli/output_file.hpp"
#include "data/unlabelled.hpp"
#include "run/mpi_world.hpp"
#include "run/pieces.hpp"
#include "store/model_file.hpp"

namespace seqsweep {
namespace {

constexpr std::size_t kLongestChromosome = 4'000'000'000;

struct Arguments {
  std::string model;
  std::string genome;
  std::size_t window = 0;
  std::size_t step = 1;
  std::string threshold;
  std::vector<std::string> classes;
  std::string strand = "both";
  std::string format;
  std::string output;
  unsigned threads = 0;
};

using Setup = std::pair<Predictor, TrackSettings>;

Indices classes_to_find(const Predictor& predictor, const std::vector<std::string>& asked) {
  const std::vector<std::string>& names = predictor.class_names;
  if (asked.empty()) return names.size() == 2 ? Indices{predictor.positive} : all_indices(names.size());
  Indices classes;
  for (const std::string& name : asked) {
    classes.push_back(std::ranges::find(names, lower_case(name), lower_case) - names.begin());
    if (classes.back() == names.size())
      throw InputError("the model has no class '{}'. {}", name, suggest(name, names));
  }
  return classes;
}

Setup prepare(const Arguments& arguments) {
  Predictor predictor = read_model(arguments.model);
  if (!predictor.table_columns.empty() || !predictor.tables.empty())
    throw InputError(
        "the model takes features from a table, and a genome's windows have none. Use `seqsweep predict`.");
  const std::string extension = lower_case(std::filesystem::path(arguments.output).extension().string());
  TrackSettings settings{
      .window = arguments.window > 0 ? arguments.window : predictor.length,
      .step = arguments.step,
      .classes = classes_to_find(predictor, arguments.classes),
      .threshold = parse_number(arguments.threshold).value_or(-1),
      .is_graph = arguments.format.empty() ? extension == ".bedgraph" || extension == ".bg"
                                           : arguments.format == "bedgraph",
      .has_forward = arguments.strand != "reverse",
      .has_reverse = arguments.strand != "forward",
  };
  if (!arguments.threshold.empty() && (settings.threshold < 0 || settings.threshold > 1))
    throw InputError("--threshold must be a number from 0 to 1, not '{}'.", arguments.threshold);
  if (settings.is_graph && settings.classes.size() > 1)
    throw InputError("a bedGraph shows one class. Name it with --class. {}",
                     suggest("", predictor.class_names));
  [[maybe_unused]] const WindowScorer refuses_a_wrong_window(predictor, settings.window);
  return {std::move(predictor), std::move(settings)};
}

/// Cuts chromosomes into stretches, and writes what comes back.
class Scanner {
 public:
  Scanner(const Arguments& arguments, const TrackSettings& settings, bool slides, Transport& transport)
      : settings_(settings),
        // Enough work to pay for a message, in memory that does not grow with the step.
        windows_a_stretch_(std::clamp<std::size_t>((1 << 20) / settings.step, 1, slides ? 1 << 14 : 1 << 11)),
        genome_(arguments.genome),
        output_(arguments.output, {arguments.genome}),
        queue_(transport, [this](const Bytes& bytes) { write(from_bytes<TrackLines>(bytes)); }) {}

  void scan() {
    if (settings_.is_graph) output_.write("track type=bedGraph\n");
    const std::size_t records =
        read_unlabelled(genome_, Value::table(), {}, kLongestChromosome, [&](const Records& batch) {
          for (std::size_t row = 0; row < batch.size(); ++row)
            add(batch.sequences.set().ids[row], batch.sequences[row]);
        });
    queue_.finish();
    if (windows_ == 0)
      throw InputError("'{}' has no record of {} bases or more.", genome_.name(), settings_.window);
    output_.finish();
    // Open MPI 5 can move a half-forwarded line of the track in front of a later message.
    if (output_.is_standard_output() && MpiWorld::was_launched()) return;
    fmt::print(stderr, "Scored {} windows of {} bases in {} records.\n", scored_, settings_.window,
               records - too_short_);
    if (scored_ < windows_)
      fmt::print(stderr, "Left out {} windows with an ambiguous base.\n", windows_ - scored_);
    if (too_short_ > 0)
      fmt::print(stderr, "Left out {} records that are shorter than a window.\n", too_short_);
  }

 private:
  void add(const std::string& name, Bases bases) {
    if (name.empty() || name.find_first_of(" \t") != std::string::npos || !names_.insert(name).second)
      throw InputError("'{}' has a record named '{}'. In a track each needs a name of its own, in one word.",
                       genome_.name(), name);
    too_short_ += bases.size() < settings_.window ? 1 : 0;
    for (std::size_t start = 0; start + settings_.window <= bases.size();
         start += windows_a_stretch_ * settings_.step) {
      const std::size_t windows =
          std::min(windows_a_stretch_, (bases.size() - start - settings_.window) / settings_.step + 1);
      const Bases part = bases.subspan(start, (windows - 1) * settings_.step + settings_.window);
      windows_ += windows;
      queue_.add(to_bytes(Stretch{name, start, {part.begin(), part.end()}}));
    }
  }

  void write(const TrackLines& lines) {
    scored_ += lines.windows;
    output_.write(lines.text);
  }

  const TrackSettings& settings_;
  std::size_t windows_a_stretch_;
  TextStream genome_;
  OutputFile output_;
  PieceQueue queue_;
  std::set<std::string> names_;
  std::size_t windows_ = 0;
  std::size_t scored_ = 0;
  std::size_t too_short_ = 0;
};

int scan(const Arguments& arguments) {
  Setup setup;
  std::unique_ptr<TrackMaker> maker;
  share_pieces({
      .prepare = [&] { return to_bytes(prepare(arguments)); },
      .start = [&](const Bytes& prepared) -> PieceFunction {
        setup = from_bytes<Setup>(prepared);
        maker = std::make_unique<TrackMaker>(setup.first, setup.second);
        return [&](const Bytes& piece) { return to_bytes(maker->lines(from_bytes<Stretch>(piece))); };
      },
      .lead =
          [&](Transport& transport) { Scanner(arguments, setup.second, maker->slides(), transport).scan(); },
      .threads = arguments.threads,
  });
  return kComplete;
}

}  // namespace

Command scan_command() {
  const auto arguments = std::make_shared<Arguments>();
  return {"scan",
          "Slide a model along both strands of a genome, and write a BED or bedGraph track",
          "scan promoter.h5 genome.fa.gz --threshold 0.99 -o promoters.bed",
          {{"MODEL", &arguments->model, "A model from `train`"},
           {"GENOME", &arguments->genome, "FASTA, plain or gzipped; - is standard input"},
           {"--window", &arguments->window, "In bases; the default is the median of the training records"},
           {"--step", &arguments->step, "In bases; the default is 1"},
           {"--threshold", &arguments->threshold,
            "The least probability to report; by default BED has the windows predicted as the class, and "
            "bedGraph all"},
           {"--class", &arguments->classes,
            "What to look for; the default is the positive class of two, else all; may be repeated"},
           {"--strand", &arguments->strand, "Which to scan", {"both", "forward", "reverse"}},
           {"--format",
            &arguments->format,
            "The default goes by the file's extension, else it is bed",
            {"bed", "bedgraph"}},
           {"-o,--output", &arguments->output, "The default is standard output"},
           threads_option(arguments->threads)},
          [arguments] { return scan(*arguments); }};
}

}  // namespace seqsweep
