#include "store/model_file.hpp"

#include <unistd.h>

#include "seqsweep/error.hpp"
#include "seqsweep/serialization.hpp"
#include "store/file.hpp"
#include "store/hdf5.hpp"

namespace seqsweep {
namespace {

namespace fs = std::filesystem;

constexpr const char* kVersionAttribute = "seqsweep_model_format";
constexpr std::int64_t kFormatVersion = 1;

std::vector<std::uint64_t> checksum_of(std::string_view bytes) {
  const Digest digest = digest_of(bytes);
  return {digest.high, digest.low};
}

void write_parts(const fs::path& path, const Predictor& predictor, const std::string& program_version) {
  const auto file = hdf5::Group::create_file(path);
  file.set_attribute(kVersionAttribute, kFormatVersion);
  file.set_attribute("version", program_version);
  file.set_attribute("pipeline", predictor.pipeline);
  file.set_attribute("definition", predictor.definition);
  file.write("classes", predictor.class_names);
  const Bytes bytes = to_bytes(predictor);
  file.write("fitted", std::vector<std::uint8_t>(bytes.begin(), bytes.end()));
  file.write("checksum", checksum_of(bytes));
  file.flush();
}

}  // namespace

void write_model(const fs::path& path, const Predictor& predictor, const std::string& program_version) {
  const fs::path aside = fs::path(path).concat(fmt::format(".{}.part", getpid()));
  try {
    write_parts(aside, predictor, program_version);
    sync_path(aside);
    fs::rename(aside, path);
  } catch (const std::exception& error) {
    std::error_code ignored;
    fs::remove(aside, ignored);
    throw std::runtime_error(fmt::format("cannot write '{}': {}", path.string(), error.what()));
  }
}

Predictor read_model(const fs::path& path) {
  if (!fs::is_regular_file(path))
    throw InputError("there is no model at '{}'. `seqsweep train` makes one.", path.string());
  std::int64_t version = 0;
  try {
    const auto file = hdf5::Group::open_file(path);
    if (!file.has_attribute(kVersionAttribute)) throw std::runtime_error("it has no model format version");
    version = file.number_attribute(kVersionAttribute);
    if (version <= kFormatVersion) {
      const std::vector<std::uint8_t> fitted = file.read<std::uint8_t>("fitted");
      const std::string_view bytes(reinterpret_cast<const char*>(fitted.data()), fitted.size());
      if (file.read<std::uint64_t>("checksum") != checksum_of(bytes))
        throw std::runtime_error("its checksum differs");
      return from_bytes<Predictor>(bytes);
    }
  } catch (const boost::archive::archive_exception& error) {
    throw InputError("'{}' uses a method that this seqsweep lacks ({}). Use the program that trained it.",
                     path.string(), error.what());
  } catch (const std::exception& error) {
    throw InputError("'{}' is not a seqsweep model, or is damaged ({}). `seqsweep train` makes one.",
                     path.string(), error.what());
  }
  throw InputError("'{}' has model format {}, from a newer seqsweep. This one reads up to {}.", path.string(),
                   version, kFormatVersion);
}

bool is_model(const fs::path& path) {
  return hdf5::has_file_attribute(path, kVersionAttribute);
}

}  // namespace seqsweep
