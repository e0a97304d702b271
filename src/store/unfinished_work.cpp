#include "store/unfinished_work.hpp"

#include <fcntl.h>
#include <fmt/format.h>

#include <algorithm>
#include <fstream>

#include "base/text.hpp"

namespace seqsweep {
namespace {

namespace fs = std::filesystem;

constexpr std::size_t kMostLogged = 1'000'000;

fs::path folder_of(const fs::path& store) {
  return store.string() + ".unfinished";
}

/// A continuation has its task's identity, and deaths of its own.
Digest attempt_key(const Digest& id, Task::Stage stage) {
  return {id.high + static_cast<std::uint64_t>(stage), id.low};
}

Digest attempt_key(const Task& task) {
  return attempt_key(task.id, task.stage);
}

/// Calls `visit(fold, task, path)` for each file FOLD-TASK.checkpoint.
void for_each_checkpoint(const fs::path& folder, auto visit) {
  std::error_code missing;
  for (const fs::path& entry : fs::directory_iterator(folder, missing)) {
    const std::vector<std::string> names = split(entry.stem().string(), '-');
    if (entry.extension() == ".checkpoint" && names.size() == 2)
      visit(Digest::from_hex(names[0]), Digest::from_hex(names[1]), entry);
  }
}

}  // namespace

UnfinishedWork::UnfinishedWork(const fs::path& store, std::string program)
    : folder_(folder_of(store)), program_(std::move(program)) {
  fs::create_directories(folder_);
  fs::remove(folder_ / "new");
  for_each_checkpoint(folder_, [&](const Digest& /*fold*/, const Digest& task, const fs::path& path) {
    checkpoints_[task] = path;
  });
  std::ifstream log(folder_ / "deaths", std::ios::binary);
  for (Entry entry{}; log.read(reinterpret_cast<char*>(&entry), sizeof entry);) {
    attempts_[entry.key].deaths = entry.deaths;
    if (entry.deaths == 0) attempts_.erase(entry.key);
  }
  rewrite_log();
}

unsigned UnfinishedWork::deaths(const Task& task) const {
  const auto found = attempts_.find(attempt_key(task));
  return found == attempts_.end() ? 0 : found->second.deaths;
}

void UnfinishedWork::note_sent(std::size_t worker, std::span<Task> batch) {
  for (Task& task : batch) {
    Attempt& attempt = attempts_[attempt_key(task)];
    attempt = {attempt.deaths + 1, worker};
    unwritten_.push_back({attempt_key(task), attempt.deaths});
    if (const auto found = checkpoints_.find(task.id); found != checkpoints_.end())
      task.progress = load(found->second);
  }
  flush();
}

void UnfinishedWork::note_progress(const Task& task, const Bytes& progress) {
  unless_full([&] {
    File aside(folder_ / "new", O_WRONLY | O_CREAT | O_TRUNC);
    aside.write(digest_of(program_, progress).hex());
    aside.write(progress);
    aside.sync();
    const fs::path name = folder_ / fmt::format("{}-{}.checkpoint", task.root.hex(), task.id.hex());
    fs::rename(folder_ / "new", checkpoints_.try_emplace(task.id, name).first->second);
  });
  attempts_.at(attempt_key(task)).deaths = 1;
  unwritten_.push_back({attempt_key(task), 1});
  flush();
}

void UnfinishedWork::note_ended(const Digest& id, Task::Stage stage) {
  attempts_.erase(attempt_key(id, stage));
  unwritten_.push_back({attempt_key(id, stage), 0});
  if (const auto checkpoint = checkpoints_.extract(id)) fs::remove(checkpoint.mapped());
}

void UnfinishedWork::close(std::span<const std::size_t> dead_workers) {
  for (auto& [key, attempt] : attempts_) {
    if (attempt.worker && std::ranges::count(dead_workers, *attempt.worker) == 0) --attempt.deaths;
  }
  std::erase_if(attempts_, [](const auto& entry) { return entry.second.deaths == 0; });
  fs::remove(folder_ / "new");
  if (attempts_.empty() && checkpoints_.empty()) return discard();
  rewrite_log();
}

void UnfinishedWork::discard() {
  log_.reset();
  fs::remove_all(folder_);
}

void UnfinishedWork::unless_full(const std::function<void()>& write) {
  try {
    write();
  } catch (const std::system_error& error) {
    if (!means_disk_full(error.code())) throw;
    lacks_room_ = true;
  }
}

void UnfinishedWork::flush() {
  logged_ += unwritten_.size();
  if (logged_ > kMostLogged + attempts_.size()) return rewrite_log();
  // After a part of a record, nothing more could be read.
  if (!lacks_room_) {
    unless_full([&] {
      log_->write({reinterpret_cast<const char*>(unwritten_.data()), std::span(unwritten_).size_bytes()});
    });
  }
  unwritten_.clear();
}

void UnfinishedWork::rewrite_log() {
  unwritten_.clear();
  for (const auto& [key, attempt] : attempts_) unwritten_.push_back({key, attempt.deaths});
  logged_ = 0;
  unless_full([&] { log_.emplace(folder_ / "deaths", O_WRONLY | O_CREAT | O_TRUNC); });
  flush();
}

Bytes UnfinishedWork::load(const fs::path& checkpoint) const {
  std::ostringstream content;
  content << std::ifstream(checkpoint, std::ios::binary).rdbuf();
  const std::string_view all = content.view();
  const std::string_view progress = all.substr(std::min(all.size(), Digest().hex().size()));
  return all.starts_with(digest_of(program_, progress).hex()) ? Bytes(progress) : Bytes();
}

std::vector<Digest> checkpointed_folds(const fs::path& store) {
  std::vector<Digest> folds;
  for_each_checkpoint(folder_of(store), [&](const Digest& fold, const Digest& /*task*/,
                                            const fs::path& /*path*/) { folds.push_back(fold); });
  return folds;
}

}  // namespace seqsweep
