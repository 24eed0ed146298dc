#include "ui/lab/run_shelf.h"

#include "core/store/run_folder.h"
#include "ui/qt_text.h"

#include <QDir>

namespace lrlab::ui {
namespace fs = std::filesystem;
namespace {

fs::path shelfBeside(const QString& projectPath) {
    const QFileInfo project(projectPath);
    return projectPath.isEmpty()
               ? fs::path()
               : fs::path(project.absoluteDir().filePath(project.completeBaseName() + "-runs").toStdString());
}

/// By the numbers that they are named for.
std::map<int, fs::path> runFolders(const fs::path& shelf) {
    std::map<int, fs::path> folders;
    std::error_code absent;
    for (const fs::directory_entry& entry : fs::directory_iterator(shelf, absent)) {
        const QString name = qt(entry.path().filename().string());
        if (const int number = name.toInt(); number > 0 && number < 1'000'000'000 &&
                                             QString::number(number) == name && holdsKeptRun(entry.path())) {
            folders[number] = entry.path();
        }
    }
    return folders;
}

bool isKept(const RunEntry& entry) {
    return (!entry.current || entry.keepsRun) && entry.run->record().steps() > 0;
}

} // namespace

RunShelf::RunShelf(Lab& lab, QObject* parent) : QObject(parent), lab_(lab) {
    connect(&lab, &Lab::runsChanged, this, [this] { sync(false); });
    connect(&lab, &Lab::updated, this, [this] { sync(false); });
}

void RunShelf::open(const QString& projectPath) {
    guests_.clear();
    for (const RunEntry& entry : lab_.runs()) {
        guests_.insert(entry.run->id());
    }
    folder_ = shelfBeside(projectPath);
    failed_ = false;
    std::vector<RunEntry> entries;
    QStringList damage;
    for (const auto& [number, folder] : runFolders(folder_)) {
        try {
            KeptRun kept = readKeptRun(folder, folder_.parent_path());
            Stored& stored = stored_[kept.run->id()] = {folder, kept.card};
            for (const RunPtr& repeat : kept.repeats) {
                stored.repeats.insert(repeat->id());
            }
            entries.push_back({{kept.run, kept.design}, kept.card, number, std::move(kept.repeats)});
            entries.back().weightsFile = fs::exists(folder / weightsFileName) ? folder / weightsFileName : "";
        } catch (const std::exception& error) {
            damage << qt(error.what());
        }
    }
    lab_.restartNumbers();
    lab_.insertRuns(std::move(entries));
    if (!damage.isEmpty()) {
        emit problem(tr("Left out %1 that could not be read. %2")
                         .arg(qt(counted(damage.size(), "run")), damage.mid(0, 3).join('\n')));
    }
    emit changed();
}

void RunShelf::saveBeside(const QString& projectPath) {
    if (const fs::path folder = shelfBeside(projectPath); folder != folder_) {
        earlier_[folder_] = std::exchange(stored_, std::exchange(earlier_[folder], {}));
        folder_ = folder;
    }
    guests_.clear();
    failed_ = false;
    sync(false);
    emit changed();
}

void RunShelf::flush() {
    sync(true);
    purgeRemoved(stored_);
    for (auto& [folder, stored] : earlier_) {
        purgeRemoved(stored);
    }
}

void RunShelf::purgeRemoved(StoredRuns& runs) const {
    for (const auto& [run, stored] : runs) {
        // After a failure, one that was brought back may have its only files here.
        const bool listed = failed_ && std::ranges::count(lab_.runs(), run, [](const RunEntry& entry) {
                                           return entry.run->id();
                                       }) > 0;
        try {
            if (stored.removed && !listed) {
                removeKeptRun(stored.folder);
            }
        } catch (const fs::filesystem_error&) {
            // With no card, what is left is not a run, and only takes room.
            continue;
        }
    }
}

void RunShelf::close() {
    flush();
    const bool hadFolder = !std::exchange(folder_, {}).empty();
    const StoredRuns stored = std::exchange(stored_, {});
    earlier_.clear();
    for (const RunEntry& entry : std::vector(lab_.runs())) {
        if ((stored.contains(entry.run->id()) && !stored.at(entry.run->id()).removed) ||
            (hadFolder && entry.current)) {
            lab_.removeRun(entry.number);
        }
    }
}

std::vector<int> RunShelf::unstored() const {
    std::vector<int> numbers;
    for (const RunEntry& entry : lab_.runs()) {
        const RunId run = entry.run->id();
        if (isKept(entry) && (!stored_.contains(run) || stored_.at(run).removed) &&
            (folder_.empty() || failed_ || guests_.contains(run))) {
            numbers.push_back(entry.number);
        }
    }
    return numbers;
}

fs::path RunShelf::claimFolder(int number) const {
    fs::create_directories(folder_);
    // A damaged run, or another window's, may have the folder of that number.
    while (fs::exists(folder_ / cat(number)) || !fs::create_directory(folder_ / cat(number))) {
        ++number;
    }
    return folder_ / cat(number);
}

void RunShelf::store(const RunEntry& entry) {
    const KeptRun kept{entry, entry.run, entry.design};
    auto known = stored_.find(entry.run->id());
    if (known == stored_.end()) {
        const fs::path folder = claimFolder(entry.number);
        writeKeptRun(folder, kept);
        if (std::error_code gone; !entry.weightsFile.empty() && fs::exists(entry.weightsFile, gone)) {
            fs::copy_file(entry.weightsFile, folder / weightsFileName);
            lab_.setWeightsFile(entry.number, folder / weightsFileName);
        }
        known = stored_.emplace(entry.run->id(), Stored{folder, kept.card}).first;
    }
    Stored& stored = known->second;
    if (stored.removed || stored.card != kept.card) {
        writeRunCard(stored.folder, kept);
        stored.card = kept.card;
        stored.removed = false;
    }
    for (const RunPtr& repeat : entry.repeats) {
        if (repeat->record().isComplete() && !stored.repeats.contains(repeat->id())) {
            writeRepeat(stored.folder, *repeat);
            stored.repeats.insert(repeat->id());
        }
    }
}

void RunShelf::sync(bool unfinishedToo) {
    if (folder_.empty() || failed_) {
        return;
    }
    try {
        std::set<RunId> listed;
        for (const RunEntry& entry : lab_.runs()) {
            listed.insert(entry.run->id());
            if (isKept(entry) && (entry.run->done() || unfinishedToo) &&
                (entry.pinned || !guests_.contains(entry.run->id()) || stored_.contains(entry.run->id()))) {
                store(entry);
            }
        }
        for (auto& [run, stored] : stored_) {
            if (!listed.contains(run) && !std::exchange(stored.removed, true)) {
                removeRunCard(stored.folder);
            }
        }
    } catch (const std::exception& error) {
        failed_ = true;
        emit problem(tr("The runs were not stored: %1. They are still open here; Save tries again.")
                         .arg(qt(error.what())));
        emit changed();
    }
}

} // namespace lrlab::ui
