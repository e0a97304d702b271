#pragma once

#include <functional>
#include <memory>
#include <optional>
#include <string>
#include <vector>

#include "seqsweep/records.hpp"

namespace seqsweep {

/// One number for each record and class. Higher is likelier.
struct Scores {
  std::size_t classes = 0;
  std::vector<double> values;

  Scores() = default;
  Scores(std::size_t row_count, std::size_t class_count)
      : classes(class_count), values(row_count * class_count) {}

  [[nodiscard]] std::size_t rows() const { return classes == 0 ? 0 : values.size() / classes; }
  std::span<double> operator[](std::size_t row) { return std::span(values).subspan(row * classes, classes); }
  std::span<const double> operator[](std::size_t row) const {
    return std::span(values).subspan(row * classes, classes);
  }

  void serialize(auto& archive, unsigned /*version*/) { serialize_fields(archive, classes, values); }
};

struct Prediction {
  Scores scores;
  Indices classes;

  /// Predicts each row's best class; of equals, the first.
  static Prediction from(Scores scores);

  void serialize(auto& archive, unsigned /*version*/) { serialize_fields(archive, scores, classes); }
};

/// What a fit has to tell besides its predictions. `member` is the ensemble member, or -1.
struct Findings {
  struct Curve {
    std::string name;
    std::vector<double> values;
    std::int32_t member = -1;

    void serialize(auto& archive, unsigned /*version*/) { serialize_fields(archive, name, values, member); }
  };

  struct Selected {
    std::string selector;
    std::vector<std::string> features;
    std::int32_t member = -1;

    void serialize(auto& archive, unsigned /*version*/) {
      serialize_fields(archive, selector, features, member);
    }
  };

  std::vector<Curve> curves;
  std::vector<Selected> selected;
  double feature_count = 0;  ///< Columns that reach the classifier.

  void serialize(auto& archive, unsigned /*version*/) {
    serialize_fields(archive, curves, selected, feature_count);
  }
};

/// Spells a column's name on demand, since a matrix may have millions.
using ColumnNames = std::function<std::string(std::size_t column)>;

/// A linear function of a record: of the features at some point in a pipeline, and of its words.
struct LinearTerms {
  struct Words {
    std::size_t length = 0;
    bool takes_shares = false;    ///< Otherwise counts.
    std::vector<double> weights;  ///< For each word, in alphabetical order.
  };

  double offset = 0;
  std::vector<double> columns;  ///< Weights. Those past the end are zero.
  std::vector<Words> words{};
};

/// A model that sees its input only through some linear functions. Where these come down to word counts, a
/// window that slides along a genome updates them in constant time.
struct LinearForm {
  std::vector<LinearTerms> functions;
  std::function<Prediction(Scores values)> finish;  ///< It may refer to the model.
};

/// A fitted classifier. It is immutable, and serializes through a ModelPointer.
class Model {
 public:
  virtual ~Model() = default;

  [[nodiscard]] virtual Scores score(const Records& records) const = 0;
  [[nodiscard]] virtual Prediction predict(const Records& records) const {
    return Prediction::from(score(records));
  }
  virtual void describe(const ColumnNames& /*input*/, Findings& /*findings*/) const {}
  [[nodiscard]] virtual std::optional<LinearForm> linear_form() const { return std::nullopt; }
};

/// A fitted encoder, scaler or selector. It is immutable, and serializes through a TransformPointer.
class Transform {
 public:
  virtual ~Transform() = default;

  [[nodiscard]] virtual FeatureMatrix apply(const Records& records) const = 0;

  /// Adds its findings, and names its output.
  virtual ColumnNames describe(const ColumnNames& input, Findings& /*findings*/) const { return input; }

  /// Rewrites a function of its output as one of its input and the words. False where it is not linear.
  virtual bool pull_back(LinearTerms& /*function*/) const { return false; }
};

using ModelPointer = std::shared_ptr<const Model>;
using TransformPointer = std::shared_ptr<const Transform>;

}  // namespace seqsweep
