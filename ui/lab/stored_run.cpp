#include "ui/lab/stored_run.h"

#include "core/base/files.h"
#include "core/store/run_folder.h"
#include "ui/qt_text.h"

namespace lrlab::ui {
namespace fs = std::filesystem;

StoredRun::StoredRun(fs::path folder, const fs::path& home, RunEntry& entry) : folder_(std::move(folder)) {
    KeptRun kept = readKeptRun(folder_, home);
    written_ = extentOf(*kept.run);
    card_ = kept.card;
    for (const RunPtr& repeat : kept.repeats) {
        repeats_.insert(repeat->id());
    }
    entry = {{kept.run, kept.design}, kept.card, entry.number, std::move(kept.repeats)};
    entry.weightsFile = fs::exists(folder_ / weightsFileName) ? folder_ / weightsFileName : "";
}

void StoredRun::update(const RunEntry& entry) {
    const KeptRun kept{entry, entry.run, entry.design};
    if (written_ != extentOf(*entry.run)) {
        writeKeptRun(folder_, kept);
        if (std::error_code gone; fs::exists(entry.weightsFile, gone)) {
            writeFile(folder_ / weightsFileName,
                      readFile(entry.weightsFile, std::numeric_limits<std::ptrdiff_t>::max()));
        }
        written_ = extentOf(*entry.run);
    } else if (card_ != kept.card) {
        amendRunCard(folder_, kept, card_.value_or(kept.card));
    }
    card_ = kept.card;
    for (const RunPtr& repeat : entry.repeats) {
        if (lacks(repeat)) {
            writeRepeat(folder_, *repeat);
            repeats_.insert(repeat->id());
        }
    }
}

bool StoredRun::lacks(const RunPtr& repeat) const {
    return repeat->record().isComplete() && !repeats_.contains(repeat->id());
}

bool StoredRun::isBehind(const RunEntry& entry) const {
    return !card_ || card_->title != entry.title || card_->pinned != entry.pinned ||
           written_ != extentOf(*entry.run) ||
           std::ranges::any_of(entry.repeats, [this](const RunPtr& repeat) { return lacks(repeat); });
}

void StoredRun::withdraw() {
    if (std::exchange(card_, std::nullopt)) {
        removeRunCard(folder_);
    }
}

bool isKept(const RunEntry& entry) {
    return (!entry.current || entry.keepsRun) && entry.run->record().steps() > 0;
}

std::map<int, fs::path> runFoldersIn(const fs::path& folder) {
    std::map<int, fs::path> folders;
    std::error_code absent;
    for (const fs::directory_entry& entry : fs::directory_iterator(folder, absent)) {
        const QString name = qt(entry.path().filename().string());
        if (const int number = name.toInt(); number > 0 && number < 1'000'000'000 &&
                                             QString::number(number) == name && holdsKeptRun(entry.path())) {
            folders[number] = entry.path();
        }
    }
    return folders;
}

} // namespace lrlab::ui
