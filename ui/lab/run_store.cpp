#include "ui/lab/run_store.h"

#include "core/base/files.h"
#include "core/store/runs_home.h"
#include "ui/base/qt_text.h"

namespace lrlab::ui {
namespace fs = std::filesystem;

RunStore::RunStore(Lab& lab, QObject* parent) : QObject(parent), lab_(lab) {
    connect(&lab, &Lab::runsChanged, this, [this] { sync(false); });
    connect(&lab, &Lab::updated, this, [this] { sync(false); });
}

void RunStore::open(const QString& projectPath) {
    projectFile_ = projectPath.toStdString();
    const fs::path home = projectPath.isEmpty() ? fs::path() : findRunsFolder(projectFile_);
    // First, so that nothing is written while it is read.
    SearchStore searches(home);
    const Strings unreadSearches = home.empty() ? Strings()
                                                : searches.read(home.parent_path(), lab_.searches(),
                                                                lab_.tunings(), lab_.access().sender());
    searches_.emplace(home, std::move(searches));
    folder_ = home;
    failed_ = false;
    std::vector<RunEntry> entries;
    QStringList damage;
    announceUse();
    for (const auto& [number, folder] : runFoldersIn(folder_)) {
        try {
            RunEntry entry{.number = number};
            StoredRun stored(folder, folder_.parent_path(), entry);
            stored_.emplace(entry.identity(), std::move(stored));
            entries.push_back(std::move(entry));
        } catch (const std::exception& error) {
            damage << qt(causeOf(error));
        }
    }
    lab_.runs().restartNumbers();
    lab_.runs().insert(std::move(entries));
    if (!damage.isEmpty()) {
        emit problem(tr("Left out %1 that could not be read. %2")
                         .arg(qt(counted(damage.size(), "run")), damage.mid(0, 3).join('\n')));
    }
    if (!unreadSearches.empty()) {
        emit problem(unreadSearchesText(unreadSearches));
    }
    emit changed();
}

QString RunStore::unreadSearchesText(const Strings& faults) {
    return tr("Left out a range test, a map or a tuning that could not be read. %1").arg(qt(faults.front()));
}

void RunStore::saveBeside(const QString& projectPath) {
    const bool isRenamed =
        realFileOf(projectPath.toStdString()) != (projectFile_.empty() ? "" : realFileOf(projectFile_));
    projectFile_ = projectPath.toStdString();
    if (const fs::path folder = runsFolderOf(projectFile_); isRenamed && folder != folder_) {
        if (const fs::path aside = earlier_.contains(folder) ? fs::path() : setRunsAside(folder);
            !aside.empty()) {
            emit notice(
                tr("The runs of the project that had this name are now in %1.").arg(qt(aside.string())));
        }
        earlier_[folder_] = std::exchange(stored_, std::exchange(earlier_[folder], {}));
        folder_ = folder;
    }
    announceUse();
    failed_ = false;
    sync(false);
    emit changed();
}

bool RunStore::isOpenElsewhere(const QString& projectPath) const {
    const fs::path folder = runsFolderOf(projectPath.toStdString());
    return folder != folder_ && !locks_.contains(folder) && isInUse(folder);
}

void RunStore::flush() {
    sync(true);
    markOwner(folder_, projectFile_);
    purgeRemoved(folder_, stored_);
    for (const auto& [folder, stored] : earlier_) {
        purgeRemoved(folder, stored);
    }
}

void RunStore::purgeRemoved(const fs::path& folder, const StoredRuns& runs) {
    const auto lock = locks_.extract(folder);
    if (!lock || !lock.mapped().holdAlone()) {
        return;
    }
    for (const auto& [run, stored] : runs) {
        // After a failure, one that was brought back may have its only files here.
        const bool listed = failed_ && std::ranges::count(lab_.runs(), run, &RunEntry::identity) > 0;
        try {
            // Another window may have given it its card again.
            if (stored.withdrawn() && !listed && !holdsKeptRun(stored.folder())) {
                removeKeptRun(stored.folder());
            }
        } catch (const fs::filesystem_error&) {
            // With no card, what is left is not a run, and only takes room.
            continue;
        }
    }
}

void RunStore::close() {
    flush();
    const bool hadFolder = !std::exchange(folder_, {}).empty();
    const StoredRuns stored = std::exchange(stored_, {});
    earlier_.clear();
    searches_.clear();
    projectFile_.clear();
    for (const RunEntry& entry : std::vector(lab_.runs().begin(), lab_.runs().end())) {
        const auto found = stored.find(entry.identity());
        if ((found != stored.end() && !found->second.isBehind(entry)) ||
            (hadFolder && entry.current && !isKept(entry))) {
            lab_.runs().remove(entry.number);
        }
    }
}

std::vector<int> RunStore::unstored() const {
    std::vector<int> numbers;
    for (const RunEntry& entry : lab_.runs()) {
        const RunId run = entry.identity();
        if (isKept(entry) && (!stored_.contains(run) || stored_.at(run).isBehind(entry)) && !isStoring()) {
            numbers.push_back(entry.number);
        }
    }
    return numbers;
}

void RunStore::announceUse() {
    if (std::error_code absent; fs::is_directory(folder_, absent)) {
        locks_.try_emplace(folder_, folder_).first->second.share();
        markOwner(folder_, projectFile_);
    }
}

fs::path RunStore::claimFolder(int number) {
    fs::create_directories(folder_);
    announceUse();
    // A damaged run, or another window's, may have the folder of that number.
    while (fs::exists(folder_ / cat(number)) || !fs::create_directory(folder_ / cat(number))) {
        ++number;
    }
    return folder_ / cat(number);
}

void RunStore::store(const RunEntry& entry) {
    if (const auto known = stored_.find(entry.identity()); known != stored_.end()) {
        known->second.update(entry);
        return;
    }
    StoredRun stored(claimFolder(entry.number));
    try {
        stored.update(entry);
    } catch (const std::exception&) {
        // On a full disk, half a run would only take the room that the next try needs.
        std::error_code ignored;
        fs::remove_all(stored.folder(), ignored);
        throw;
    }
    if (!entry.weightsFile.empty()) {
        lab_.runs().change(entry.number).weightsFile = stored.folder() / weightsFileName;
    }
    stored_.emplace(entry.identity(), std::move(stored));
}

bool RunStore::isDue(const RunEntry& entry) const {
    const auto known = stored_.find(entry.identity());
    return entry.log && !entry.log->reading() &&
           (known == stored_.end() || !known->second.isRecentFor(*entry.log));
}

void RunStore::sync(bool unfinishedToo) {
    if (!isStoring()) {
        return;
    }
    try {
        std::set<RunId> listed;
        for (const RunEntry& entry : lab_.runs()) {
            listed.insert(entry.identity());
            if (isKept(entry) && (entry.result->done() || unfinishedToo || isDue(entry))) {
                store(entry);
            }
        }
        for (auto& [run, stored] : stored_) {
            if (!listed.contains(run)) {
                stored.withdraw();
            }
        }
        searches_.try_emplace(folder_, folder_)
            .first->second.update(lab_.searches(), lab_.tunings(), unfinishedToo);
        if (!locks_.contains(folder_)) {
            announceUse();
        }
    } catch (const std::exception& error) {
        failed_ = true;
        emit problem(tr("The runs were not stored: %1. They are still open here; Save tries again.")
                         .arg(qt(causeOf(error))));
        emit changed();
    }
}

} // namespace lrlab::ui
