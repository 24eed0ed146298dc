#include "ui/lab/recovery.h"

#include "core/base/files.h"
#include "core/base/input_error.h"
#include "core/project/project_file.h"
#include "ui/base/qt_text.h"

#include <QDir>
#include <QJsonDocument>
#include <QJsonObject>
#include <QStandardPaths>
#include <QUuid>

namespace lrlab::ui {
namespace fs = std::filesystem;
namespace {

using namespace std::chrono_literals;

constexpr const char* workName = "work.json";
constexpr const char* suspectName = "restoring";
constexpr auto shortestWait = 300ms;
constexpr auto unfinishedWait = 30s;
/// A run that has taken less is quickly trained again.
constexpr double secondsWorthKeeping = 10;

/// A folder for each computer, since a home may be shared and locks are not.
QDir recoveryRoot() {
    return {QStandardPaths::writableLocation(QStandardPaths::AppLocalDataLocation) + "/recovery/" +
            QSysInfo::machineHostName()};
}

QJsonObject readWork(const fs::path& folder) {
    QFile file(folder / workName);
    return file.open(QFile::ReadOnly) ? QJsonDocument::fromJson(file.readAll()).object() : QJsonObject();
}

} // namespace

std::vector<Leftover> findLeftovers() {
    std::vector<Leftover> found;
    for (const QFileInfo& entry : recoveryRoot().entryInfoList(QDir::Dirs | QDir::NoDotAndDotDot)) {
        const fs::path folder = entry.filesystemAbsoluteFilePath();
        const QFileInfo work(folder / workName);
        // A new folder may not have been locked yet.
        const bool isSettled =
            work.exists() || entry.lastModified().secsTo(QDateTime::currentDateTime()) > 60;
        if (!isSettled || !FolderLock(folder).holdAlone()) {
            continue;
        }
        if (std::error_code ignored; work.exists()) {
            found.push_back({folder, readWork(folder)["file"].toString(), work.lastModified(),
                             fs::exists(folder / suspectName, ignored)});
        } else {
            fs::remove_all(folder, ignored);
        }
    }
    std::ranges::sort(found, std::greater(), &Leftover::time);
    return found;
}

Recovery::Recovery(Document& document, Lab& lab, const RunStore& store, std::function<bool()> isWanted)
    : document_(document), lab_(lab), store_(store), isWanted_(std::move(isWanted)) {
    soon_.setSingleShot(true);
    soon_.setInterval(shortestWait);
    connect(&soon_, &QTimer::timeout, this, &Recovery::write);
    connect(&document, &Document::fileStateChanged, this, &Recovery::schedule);
    connect(&lab, &Lab::runsChanged, this, &Recovery::schedule);
    connect(&lab, &Lab::updated, this, &Recovery::schedule);
    connect(&store, &RunStore::changed, this, &Recovery::schedule);
}

Recovery::~Recovery() {
    if (std::error_code ignored; !folder_.empty()) {
        fs::remove(folder_ / workName, ignored);
        fs::remove_all(folder_, ignored);
    }
}

void Recovery::schedule() {
    if (!soon_.isActive()) {
        soon_.start();
    }
}

const fs::path& Recovery::folder() {
    if (folder_.empty()) {
        const fs::path folder =
            recoveryRoot().filePath(QUuid::createUuid().toString(QUuid::Id128)).toStdString();
        fs::create_directories(folder);
        fs::permissions(folder, fs::perms::owner_all);
        lock_.emplace(folder).holdAlone();
        folder_ = folder;
        searches_.emplace(folder);
    }
    return folder_;
}

std::vector<const RunEntry*> Recovery::runsAtRisk() const {
    const std::vector<int> unstored = store_.unstored();
    std::vector<const RunEntry*> atRisk;
    for (const RunEntry& entry : lab_.runs()) {
        if (entry.isTrainingHere() ? entry.result->seconds >= secondsWorthKeeping
                                   : std::ranges::count(unstored, entry.number) > 0) {
            atRisk.push_back(&entry);
        }
    }
    return atRisk;
}

bool Recovery::searchesAreAtRisk() const {
    const Searches& searches = lab_.searches();
    return isWanted_() && document_.path().isEmpty() &&
           !(searches.rangeTests().empty() && searches.maps().empty() && lab_.tunings().all().empty());
}

void Recovery::write() {
    // Waiting for the disk would make a drag stutter.
    if (document_.previewing()) {
        schedule();
        return;
    }
    QElapsedTimer cost;
    cost.start();
    try {
        const std::vector<const RunEntry*> atRisk =
            isWanted_() ? runsAtRisk() : std::vector<const RunEntry*>();
        if (isWanted_() && (document_.modified() || !atRisk.empty() || searchesAreAtRisk())) {
            writeWork();
        } else if (std::get<PlanPtr>(std::exchange(written_, {}))) {
            fs::remove(folder_ / workName);
        }
        if (!folder_.empty()) {
            fs::remove(folder_ / suspectName);
        }
        soon_.setInterval(std::max(shortestWait, std::chrono::milliseconds(5 * cost.elapsed())));
        writeRuns(atRisk);
        if (searches_ && searchesAreAtRisk()) {
            searches_->update(lab_.searches(), lab_.tunings(), false);
        } else if (searches_) {
            searches_->withdraw();
        }
        emit written();
    } catch (const std::exception& error) {
        soon_.setInterval(10s);
        if (!std::exchange(warned_, true)) {
            emit problem(tr("Unsaved work would not come back after a crash: %1.").arg(qt(causeOf(error))));
        }
    }
}

void Recovery::catchUp() {
    try {
        if (std::get<PlanPtr>(written_)) {
            writeWork();
        }
    } catch (const std::exception&) {
        // The save matters more, and `write` reports the cause.
        schedule();
    }
}

void Recovery::writeWork() {
    const auto state = std::tuple(document_.sharedPlan(), document_.path(), document_.modified());
    if (state != written_) {
        const QJsonObject work{{"lrlab_recovery", 1},
                               {"file", document_.path()},
                               {"digest", QString::fromLatin1(document_.fileDigest().toHex())},
                               {"modified", document_.modified()},
                               {"folder", qt(document_.project().folder.string())},
                               {"project", qt(projectText(document_.project()))}};
        writeFile(folder() / workName, QJsonDocument(work).toJson().toStdString());
        written_ = state;
    }
}

void Recovery::writeRuns(const std::vector<const RunEntry*>& atRisk) {
    QElapsedTimer cost;
    cost.start();
    const bool unfinishedToo = unfinishedDue_.hasExpired();
    std::set<RunId> wanted;
    for (const RunEntry* entry : atRisk) {
        const RunId run = entry->identity();
        wanted.insert(run);
        if (!runs_.contains(run)) {
            runs_.try_emplace(run, folder() / cat(++lastRunFolder_)).first->second.update(*entry);
        } else if (entry->result->done() || unfinishedToo) {
            runs_.at(run).update(*entry);
        }
    }
    for (auto& [run, stored] : runs_) {
        if (!wanted.contains(run)) {
            stored.withdraw();
        }
    }
    if (unfinishedToo) {
        unfinishedDue_.setRemainingTime(unfinishedWait + std::chrono::milliseconds(50 * cost.elapsed()));
    }
}

void Recovery::restore(const Leftover& leftover, const std::function<void()>& replaced) {
    FolderLock claim(leftover.folder);
    const QJsonObject work = readWork(leftover.folder);
    if (!claim.holdAlone() || work["lrlab_recovery"] != 1) {
        throw InputError("", "another window has it, or it is damaged or from a newer lrlab");
    }
    writeFile(leftover.folder / suspectName, "");
    Project project = parseProject(work["project"].toString().toStdString()).project;
    project.folder = work["folder"].toString().toStdString();
    document_.recover(leftover.origin, QByteArray::fromHex(work["digest"].toString().toLatin1()),
                      std::move(project), work["modified"].toBool());
    replaced();
    // The new copy comes first, so that there is one at every moment.
    writeFile(folder() / suspectName, "");
    writeWork();
    adoptRuns(leftover.folder);
    adoptSearches(leftover.folder);
    fs::remove(leftover.folder / workName);
    fs::remove_all(leftover.folder);
}

void Recovery::adoptRuns(const fs::path& from) {
    std::vector<RunEntry> entries;
    int number =
        lab_.runs().empty() ? 0 : std::ranges::max_element(lab_.runs(), {}, &RunEntry::number)->number;
    for (const auto& [place, old] : runFoldersIn(from)) {
        const fs::path home = folder() / cat(++lastRunFolder_);
        fs::rename(old, home);
        try {
            RunEntry entry{.number = ++number};
            StoredRun stored(home, document_.project().folder, entry);
            runs_.emplace(entry.result->id, std::move(stored));
            entries.push_back(std::move(entry));
        } catch (const InputError& error) {
            emit problem(tr("Left out a run that could not be read. %1").arg(qt(error.what())));
        }
    }
    lab_.runs().insert(std::move(entries));
}

void Recovery::adoptSearches(const fs::path& from) {
    // Any that it has now are the last project's.
    searches_->withdraw();
    searches_->takeFrom(from);
    const Strings faults =
        searches_->read(document_.project().folder, lab_.searches(), lab_.tunings(), lab_.access().sender());
    if (!faults.empty()) {
        emit problem(RunStore::unreadSearchesText(faults));
    }
}

} // namespace lrlab::ui
