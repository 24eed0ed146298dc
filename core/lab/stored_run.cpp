#include "core/lab/stored_run.h"

#include "core/base/files.h"
#include "core/store/run_folder.h"

#include <charconv>
#include <utility>

namespace lrlab {
namespace fs = std::filesystem;

StoredRun::StoredRun(fs::path folder, const fs::path& home, RunEntry& entry) : folder_(std::move(folder)) {
    KeptRun kept = readKeptRun(folder_, home);
    written_ = extentOf(*kept.result);
    card_ = kept.card;
    for (const ResultPtr& repeat : kept.repeats) {
        repeats_.insert(repeat->id);
    }
    entry = {{kept.result, kept.design}, kept.card, entry.number, std::move(kept.repeats)};
    entry.weightsFile = fs::exists(folder_ / weightsFileName) ? folder_ / weightsFileName : "";
}

void StoredRun::update(const RunEntry& entry) {
    const KeptRun kept{entry, entry.result, entry.design};
    if (written_ != extentOf(*entry.result)) {
        writeKeptRun(folder_, kept, entry.training ? entry.training->record().weights : std::string_view());
        if (std::error_code gone; fs::exists(entry.weightsFile, gone)) {
            writeFile(folder_ / weightsFileName,
                      readFile(entry.weightsFile, std::numeric_limits<std::ptrdiff_t>::max()));
        }
        written_ = extentOf(*entry.result);
    } else if (card_ != kept.card) {
        amendRunCard(folder_, kept, card_.value_or(kept.card));
    }
    card_ = kept.card;
    for (const ResultPtr& repeat : entry.repeats) {
        if (lacks(repeat)) {
            writeRepeat(folder_, *repeat);
            repeats_.insert(repeat->id);
        }
    }
}

bool StoredRun::lacks(const ResultPtr& repeat) const {
    return repeat->isComplete() && !repeats_.contains(repeat->id);
}

bool StoredRun::isBehind(const RunEntry& entry) const {
    return !card_ || card_->title != entry.title || card_->pinned != entry.pinned ||
           written_ != extentOf(*entry.result) ||
           std::ranges::any_of(entry.repeats, [this](const ResultPtr& repeat) { return lacks(repeat); });
}

void StoredRun::withdraw() {
    if (std::exchange(card_, std::nullopt)) {
        removeRunCard(folder_);
    }
}

bool isKept(const RunEntry& entry) { return (!entry.current || entry.keepsRun) && entry.result->steps() > 0; }

std::map<int, fs::path> runFoldersIn(const fs::path& folder) {
    std::map<int, fs::path> folders;
    std::error_code absent;
    for (const fs::directory_entry& entry : fs::directory_iterator(folder, absent)) {
        const std::string name = entry.path().filename();
        int number = 0;
        std::from_chars(name.data(), name.data() + name.size(), number);
        if (number > 0 && number < 1'000'000'000 && cat(number) == name && holdsKeptRun(entry.path())) {
            folders[number] = entry.path();
        }
    }
    return folders;
}

} // namespace lrlab
