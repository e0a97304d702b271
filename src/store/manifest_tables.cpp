#include "store/store_file.hpp"
#include "store/tables.hpp"

namespace seqsweep {
namespace {

using tables::add_row;
using tables::read_rows;

/// Marks the stores that have the tables `composition` and `data_details`, which the first release lacks.
constexpr const char* kRevisionAttribute = "seqsweep_revision";

void write_data(const hdf5::Group& file, const Manifest& manifest) {
  tables::Data sets;
  tables::Classes classes;
  tables::Records records;
  tables::Composition composition;
  tables::DataDetails details;
  for (std::size_t index = 0; index < manifest.data.size(); ++index) {
    const Manifest::Data& data = manifest.data[index];
    add_row(sets, data.name, data.checksum.hex(), data.positive);
    for (const std::string& name : data.class_names) add_row(classes, index, name);
    for (std::size_t row = 0; row < data.ids.size(); ++row)
      add_row(records, index, data.ids[row], data.labels[row]);
    for (std::size_t row = 0; row < data.lengths.size(); ++row)
      add_row(composition, index, data.lengths[row], data.gc_shares[row]);
    add_row(details, data.training_count, data.shuffle_of);
  }
  tables::write(file, std::move(sets));
  tables::write(file, std::move(classes));
  tables::write(file, std::move(records));
  tables::write(file, std::move(composition));
  tables::write(file, std::move(details));
  file.set_attribute(kRevisionAttribute, std::int64_t{1});
}

void read_data(const hdf5::Group& file, Manifest& manifest) {
  read_rows<tables::Data>(file, [&](auto& name, auto& checksum, auto positive) {
    manifest.data.push_back({name, Digest::from_hex(checksum), {}, positive, {}, {}});
  });
  read_rows<tables::Classes>(
      file, [&](auto data, auto& name) { manifest.data.at(data).class_names.push_back(name); });
  read_rows<tables::Records>(file, [&](auto data, auto& id, auto label) {
    manifest.data.at(data).ids.push_back(std::move(id));
    manifest.data[data].labels.push_back(label);
  });
  if (!file.has_attribute(kRevisionAttribute)) return;
  read_rows<tables::Composition>(file, [&](auto data, auto length, auto gc) {
    manifest.data.at(data).lengths.push_back(length);
    manifest.data[data].gc_shares.push_back(gc);
  });
  std::size_t index = 0;
  read_rows<tables::DataDetails>(file, [&](auto training_count, auto shuffle_of) {
    manifest.data.at(index).training_count = training_count;
    manifest.data[index++].shuffle_of = shuffle_of;
  });
}

void write_protocols(const hdf5::Group& file, const Manifest& manifest) {
  tables::Evaluations evaluations;
  tables::Groups groups;
  tables::Splits splits;
  for (std::size_t index = 0; index < manifest.protocols.size(); ++index) {
    const Manifest::Protocol& protocol = manifest.protocols[index];
    add_row(evaluations, protocol.data, protocol.evaluation, protocol.scheme, protocol.metric);
    for (const std::uint32_t group : protocol.groups) add_row(groups, index, group);
    for (std::size_t repeat = 0; repeat < protocol.test_rows.size(); ++repeat) {
      for (std::size_t fold = 0; fold < protocol.test_rows[repeat].size(); ++fold) {
        for (const std::uint32_t row : protocol.test_rows[repeat][fold])
          add_row(splits, index, repeat, fold, row);
      }
    }
  }
  tables::write(file, std::move(evaluations));
  tables::write(file, std::move(groups));
  tables::write(file, std::move(splits));
}

/// Rows come in order, so an index is that of the last item or of a new one.
template <class Item>
Item& last_or_new(std::vector<Item>& items, std::size_t index) {
  return index == items.size() ? items.emplace_back() : items.at(index);
}

void read_protocols(const hdf5::Group& file, Manifest& manifest) {
  read_rows<tables::Evaluations>(file, [&](auto data, auto& name, auto& scheme, auto& metric) {
    manifest.protocols.push_back({data, name, scheme, metric, {}, {}});
  });
  read_rows<tables::Groups>(
      file, [&](auto protocol, auto group) { manifest.protocols.at(protocol).groups.push_back(group); });
  read_rows<tables::Splits>(file, [&](auto protocol, auto repeat, auto fold, auto row) {
    last_or_new(last_or_new(manifest.protocols.at(protocol).test_rows, repeat), fold).push_back(row);
  });
}

void write_pipelines(const hdf5::Group& file, const Manifest& manifest) {
  tables::Pipelines pipelines;
  tables::Factors factors;
  tables::Cells cells;
  tables::Published published;
  for (std::size_t index = 0; index < manifest.pipelines.size(); ++index) {
    const Manifest::Pipeline& pipeline = manifest.pipelines[index];
    add_row(pipelines, pipeline.name, pipeline.fit_on);
    for (const Setting& factor : pipeline.factors) add_row(factors, index, factor.key, factor.value);
    for (std::size_t cell = 0; cell < pipeline.cell_labels.size(); ++cell) {
      add_row(cells, index, pipeline.cell_labels[cell], pipeline.cell_definitions[cell]);
    }
    for (const auto& [metric, value] : pipeline.published) add_row(published, index, metric, value);
  }
  tables::write(file, std::move(pipelines));
  tables::write(file, std::move(factors));
  tables::write(file, std::move(cells));
  tables::write(file, std::move(published));
}

void read_pipelines(const hdf5::Group& file, std::vector<Manifest::Pipeline>& pipelines) {
  read_rows<tables::Pipelines>(
      file, [&](auto& name, auto& fit_on) { pipelines.push_back({name, fit_on, {}, {}, {}, {}}); });
  read_rows<tables::Factors>(
      file, [&](auto index, auto& key, auto& value) { pipelines.at(index).factors.push_back({key, value}); });
  read_rows<tables::Cells>(file, [&](auto index, auto& label, auto& definition) {
    pipelines.at(index).cell_labels.push_back(label);
    pipelines[index].cell_definitions.push_back(definition);
  });
  read_rows<tables::Published>(file, [&](auto index, auto& metric, auto value) {
    pipelines.at(index).published.emplace_back(metric, value);
  });
}

}  // namespace

void write_manifest(const hdf5::Group& file, const Manifest& manifest) {
  tables::Job job;
  add_row(job, manifest.job_text, manifest.resolved_job, manifest.keeps_every_repeat);
  tables::write(file, std::move(job));
  write_data(file, manifest);
  write_protocols(file, manifest);
  write_pipelines(file, manifest);
  tables::Trials trials;
  for (const Manifest::Trial& trial : manifest.trials)
    add_row(trials, trial.protocol, trial.pipeline, trial.identity.hex(), trial.skipped);
  tables::write(file, std::move(trials));
}

Manifest read_manifest(const hdf5::Group& file) {
  Manifest manifest;
  read_rows<tables::Job>(file, [&](auto& text, auto& resolved, auto keeps_every_repeat) {
    manifest.job_text = text;
    manifest.resolved_job = resolved;
    manifest.keeps_every_repeat = keeps_every_repeat != 0;
  });
  read_data(file, manifest);
  read_protocols(file, manifest);
  read_pipelines(file, manifest.pipelines);
  read_rows<tables::Trials>(file, [&](auto protocol, auto pipeline, auto& identity, auto& skipped) {
    manifest.trials.push_back({protocol, pipeline, Digest::from_hex(identity), skipped});
  });
  return manifest;
}

}  // namespace seqsweep
