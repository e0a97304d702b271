#include "analysis/model_chain.hpp"
#include "base/text.hpp"
#include "cli/command.hpp"
#include "cli/output_file.hpp"
#include "data/joined_table_reader.hpp"
#include "data/unlabelled.hpp"
#include "run/pieces.hpp"
#include "store/model_file.hpp"

namespace seqsweep {
namespace {

struct Arguments {
  std::string model;
  std::string input = "-";
  std::vector<std::string> then;
  std::vector<std::string> tables;
  std::string sequence_column;
  std::string id_column;
  std::string output;
  unsigned threads = 0;
};

struct Setup {
  ModelChain chain;
  JoinedTables tables;

  void serialize(auto& archive, unsigned /*version*/) { serialize_fields(archive, chain, tables); }
};

ModelChain read_chain(const Arguments& arguments) {
  ModelChain chain;
  chain.add(read_model(arguments.model));
  for (const std::string& link : arguments.then) {
    const std::vector<std::string> names = chain.outcomes();
    const auto label = std::ranges::find_if(
        names, [&](const std::string& name) { return lower_case(link).starts_with(lower_case(name) + "="); });
    if (label == names.end()) {
      throw InputError("--then takes CLASS=MODEL, and '{}' starts with no class. {}", link,
                       suggest(link.substr(0, link.find('=')), names));
    }
    chain.add(read_model(link.substr(label->size() + 1)), *label);
  }
  return chain;
}

JoinedTables read_tables(const ModelChain& chain, const std::vector<std::string>& paths) {
  JoinedTables tables;
  for (const Predictor* predictor : chain.predictors()) {
    for (const auto& [file, key, columns] : predictor->tables) {
      if (find_table(tables, file, key) != nullptr) continue;
      if (tables.size() == paths.size())
        throw InputError(
            "the model was trained with the features in '{}'. Give those of the new records with --table "
            "FILE.",
            file);
      tables.push_back(
          std::make_shared<const JoinedTable>(read_joined_table(paths[tables.size()], file, key, columns)));
    }
  }
  if (paths.size() > tables.size())
    throw InputError("the model has no use for --table {}.", paths[tables.size()]);
  return tables;
}

Value named_columns(const Arguments& arguments) {
  Value columns = Value::table();
  for (const auto& [role, name] :
       {std::pair("sequence", arguments.sequence_column), {"id", arguments.id_column}}) {
    const double number = parse_number(name).value_or(0);
    if (!name.empty())
      columns.set(role, number >= 1 && number < 1e9 ? Value(static_cast<int>(number)) : Value(name));
  }
  return columns;
}

void lead(const Arguments& arguments, const Setup& setup, Transport& transport) {
  TextStream text(arguments.input);
  std::vector<std::filesystem::path> inputs(arguments.tables.begin(), arguments.tables.end());
  inputs.emplace_back(arguments.input);
  OutputFile output(arguments.output, inputs);
  std::string header = setup.chain.csv_header();
  PieceQueue queue(transport, [&](const Bytes& rows) { output.write(std::exchange(header, "") + rows); });
  const std::size_t count =
      read_unlabelled(text, named_columns(arguments), setup.chain.predictors().front()->table_columns,
                      kLongestRecord, [&](const Records& batch) { queue.add(to_bytes(batch)); });
  if (count == 0) throw InputError("'{}' has no records.", text.name());
  queue.finish();
  output.finish();
}

int predict(const Arguments& arguments) {
  Setup setup;
  share_pieces({
      .prepare =
          [&] {
            const ModelChain chain = read_chain(arguments);
            return to_bytes(Setup{chain, read_tables(chain, arguments.tables)});
          },
      .start = [&](const Bytes& prepared) -> PieceFunction {
        setup = from_bytes<Setup>(prepared);
        return [&](const Bytes& piece) {
          auto records = from_bytes<Records>(piece);
          records.tables = setup.tables;
          return setup.chain.csv_rows(records);
        };
      },
      .lead = [&](Transport& transport) { lead(arguments, setup, transport); },
      .threads = arguments.threads,
  });
  return kComplete;
}

}  // namespace

Command predict_command() {
  const auto arguments = std::make_shared<Arguments>();
  return {"predict",
          "Classify new records with a model, as CSV",
          "predict promoter.h5 new.fa --then promoter=strength.h5",
          {{"MODEL", &arguments->model, "A model from `train`"},
           {"INPUT",
            &arguments->input,
            "FASTA, FASTQ, one sequence a line, or a table; the default, -, is standard input",
            {},
            true},
           {"--then", &arguments->then,
            "Pass the records of one class on to another model, as CLASS=MODEL; may be repeated"},
           {"--table", &arguments->tables,
            "The new records' own features, for each `table` file that the model was trained with"},
           {"--sequence-column", &arguments->sequence_column,
            "Of a table, by header or number; the default is `sequence`"},
           {"--id-column", &arguments->id_column, "Of a table, by header or number; the default is `id`"},
           {"-o,--output", &arguments->output, "The default is standard output"},
           threads_option(arguments->threads)},
          [arguments] { return predict(*arguments); }};
}

}  // namespace seqsweep
