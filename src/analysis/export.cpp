#include "analysis/export.hpp"

#include <algorithm>

#include "analysis/csv.hpp"
#include "base/text.hpp"
#include "experiment/metrics.hpp"
#include "store/selection_summary.hpp"
#include "store/trial_scores.hpp"

namespace seqsweep {
namespace {

class Exporter {
 public:
  Exporter(const Results& results, const std::function<void(std::string_view)>& write)
      : results_(results), manifest_(results.manifest), write_(write), true_trials_(manifest_.trials) {
    std::erase_if(true_trials_,
                  [&](const Manifest::Trial& trial) { return manifest_.data_of(trial).is_shuffled(); });
  }

  void predictions() {
    std::vector<std::string> classes;
    for (const Manifest::Data& data : manifest_.data) {
      std::ranges::copy_if(data.class_names, std::back_inserter(classes),
                           [&](const std::string& name) { return std::ranges::count(classes, name) == 0; });
    }
    begin_header("row,id,label,predicted");
    for (const std::string& name : classes) csv_.add("score:" + name);
    end_row();
    for_each_result([&](const Place& place, const FoldResult& result) {
      const Manifest::Data& data = manifest_.data_of(place.trial);
      std::vector<std::size_t> label_of(classes.size());
      std::ranges::transform(classes, label_of.begin(), [&](const std::string& name) {
        return std::ranges::find(data.class_names, name) - data.class_names.begin();
      });
      const Indices& rows = manifest_.protocol_of(place.trial).test_rows[place.repeat][place.fold];
      for (std::size_t i = 0; i < result.prediction.classes.size(); ++i) {
        begin_row(place);
        csv_.add(rows[i], data.ids[rows[i]], data.class_names[data.labels[rows[i]]],
                 data.class_names[result.prediction.classes[i]]);
        for (const std::size_t label : label_of)
          label < data.class_names.size() ? csv_.add(result.prediction.scores[i][label]) : csv_.add("");
        end_row();
      }
    });
  }

  void folds() {
    csv_.add("data", "evaluation", "repeat", "fold", "row", "id");
    end_row();
    for (const Manifest::Protocol& protocol : manifest_.protocols) {
      const Manifest::Data& data = manifest_.data[protocol.data];
      if (data.is_shuffled()) continue;
      for (std::size_t repeat = 0; repeat < protocol.test_rows.size(); ++repeat) {
        for (std::size_t fold = 0; fold < protocol.test_rows[repeat].size(); ++fold) {
          for (const std::uint32_t row : protocol.test_rows[repeat][fold]) {
            csv_.add(data.name, protocol.evaluation, repeat, fold, row, data.ids[row]);
            end_row();
          }
        }
      }
    }
  }

  void scores() {
    header("metric,value");
    for (const Manifest::Trial& trial : true_trials_) {
      const std::vector<std::string> names = metric_names(manifest_.data_of(trial).class_names);
      for (const ScoredUnit& unit : trial_scores(results_, trial).units) {
        for (std::size_t metric = 0; metric < names.size(); ++metric) {
          begin_row({trial, unit.repeat, unit.fold});
          unit.failed ? csv_.add(names[metric], "failed") : csv_.add(names[metric], unit.metrics.at(metric));
          end_row();
        }
      }
    }
  }

  void grid() {
    header("cell,metric,score,chosen");
    for_each_result([&](const Place& place, const FoldResult& result) {
      for (std::size_t cell = 0; cell < result.grid.size(); ++cell) {
        begin_row(place);
        csv_.add(manifest_.pipelines[place.trial.pipeline].cell_labels[cell],
                 manifest_.protocol_of(place.trial).metric);
        result.grid[cell].failure.empty() ? csv_.add(result.grid[cell].score) : csv_.add("failed");
        csv_.add(cell == result.winner ? 1 : 0);
        end_row();
      }
    });
  }

  void selected() {
    header("member,selector,feature");
    for_each_result([&](const Place& place, const FoldResult& result) {
      for (const Findings::Selected& selection : result.findings.selected) {
        for (const std::string& feature : selection.features) {
          begin_member_row(place, selection.member);
          csv_.add(selection.selector, feature);
          end_row();
        }
      }
    });
  }

  void frequencies() {
    for_each_selection("feature,frequency",
                       [&](const Manifest::Trial& trial, const SelectionSummary& summary) {
                         for (const auto& [feature, share] : summary.frequencies) {
                           begin_trial_row(trial);
                           csv_.add(summary.selector, feature, share);
                           end_row();
                         }
                       });
  }

  void overlaps() {
    for_each_selection("fits,mean_size,mean_shared",
                       [&](const Manifest::Trial& trial, const SelectionSummary& summary) {
                         begin_trial_row(trial);
                         csv_.add(summary.selector, summary.fits, summary.mean_size, summary.mean_shared);
                         end_row();
                       });
  }

  void curves() {
    header("member,curve,step,value");
    for_each_result([&](const Place& place, const FoldResult& result) {
      for (const Findings::Curve& curve : result.findings.curves) {
        for (std::size_t step = 0; step < curve.values.size(); ++step) {
          begin_member_row(place, curve.member);
          csv_.add(curve.name, step, curve.values[step]);
          end_row();
        }
      }
    });
  }

  void timings() {
    header("task,index,run,worker,kernel,start,seconds");
    const auto places = manifest_.fold_places();
    for (const Timing& timing : results_.timings) {
      const auto found = places.find(timing.root);
      if (found == places.end()) continue;
      begin_row({manifest_.trials[found->second.trial], found->second.repeat, found->second.fold});
      csv_.add(kStageNames.at(static_cast<std::size_t>(timing.stage)), timing.index, timing.run,
               timing.worker, timing.kernel, timing.start, timing.seconds);
      end_row();
    }
  }

  void flush() {
    write_(csv_.text());
    csv_.text().clear();
  }

 private:
  struct Place {
    const Manifest::Trial& trial;
    std::uint32_t repeat;
    std::int64_t fold;
  };

  template <class Visit>
  void for_each_result(Visit visit) const {
    for (const Manifest::Trial& trial : true_trials_) {
      manifest_.for_each_fold(trial, [&](std::uint32_t repeat, std::uint32_t fold) {
        if (const FoldResult* result = results_.fold(trial, repeat, fold))
          visit(Place{trial, repeat, fold}, *result);
      });
    }
  }

  template <class Visit>
  void for_each_selection(std::string_view own_columns, Visit visit) {
    begin_header(own_columns, "selector");
    end_row();
    for (const Manifest::Trial& trial : true_trials_) {
      for (const SelectionSummary& summary : summarize_selections(results_, trial)) visit(trial, summary);
    }
  }

  void begin_header(std::string_view own_columns, std::string_view place_columns = "repeat,fold") {
    for (const std::string& name :
         split(fmt::format("data,evaluation,pipeline,{},{}", place_columns, own_columns), ','))
      csv_.add(name);
    if (manifest_.has_optimistic()) last_cell_ = "optimistic";
  }

  void header(std::string_view own_columns) {
    begin_header(own_columns);
    end_row();
  }

  void begin_trial_row(const Manifest::Trial& trial) {
    csv_.add(manifest_.data_of(trial).name, manifest_.protocol_of(trial).evaluation,
             manifest_.pipelines[trial.pipeline].name);
    if (!last_cell_.empty()) last_cell_ = manifest_.is_optimistic(trial) ? "yes" : "no";
  }

  void begin_row(const Place& place) {
    begin_trial_row(place.trial);
    csv_.add(place.repeat);
    place.fold == ScoredUnit::kPooled ? csv_.add("pooled") : csv_.add(place.fold);
  }

  void begin_member_row(const Place& place, std::int32_t member) {
    begin_row(place);
    member < 0 ? csv_.add("") : csv_.add(member);
  }

  void end_row() {
    constexpr std::size_t kPiece = 1 << 16;
    if (!last_cell_.empty()) csv_.add(last_cell_);
    csv_.end_row();
    if (csv_.text().size() > kPiece) flush();
  }

  const Results& results_;
  const Manifest& manifest_;
  const std::function<void(std::string_view)>& write_;
  std::vector<Manifest::Trial> true_trials_;  // Without those of a permutation test.
  CsvText csv_;
  std::string_view last_cell_;  // Of the column that marks optimistic rows, where there are any.
};

struct Kind {
  std::string_view name;
  void (Exporter::*write)();
};

constexpr std::array<Kind, 9> kKinds{{{"predictions", &Exporter::predictions},
                                      {"folds", &Exporter::folds},
                                      {"scores", &Exporter::scores},
                                      {"grid", &Exporter::grid},
                                      {"selected", &Exporter::selected},
                                      {"frequencies", &Exporter::frequencies},
                                      {"overlaps", &Exporter::overlaps},
                                      {"curves", &Exporter::curves},
                                      {"timings", &Exporter::timings}}};

}  // namespace

std::vector<std::string> export_kinds() {
  std::vector<std::string> names(kKinds.size());
  std::ranges::transform(kKinds, names.begin(), &Kind::name);
  return names;
}

void export_table(const Results& results, std::string_view kind,
                  const std::function<void(std::string_view)>& write) {
  const auto* found = std::ranges::find(kKinds, kind, &Kind::name);
  if (found == kKinds.end())
    throw InputError("there is no table '{}'. {}", kind, suggest(kind, export_kinds()));
  Exporter exporter(results, write);
  (exporter.*found->write)();
  exporter.flush();
}

}  // namespace seqsweep
