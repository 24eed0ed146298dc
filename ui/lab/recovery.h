#pragma once

#include "ui/document/document.h"
#include "ui/lab/run_store.h"

#include <QDateTime>
#include <QDeadlineTimer>

namespace lrlab::ui {

/// What a window that did not close in good order left behind.
struct Leftover {
    std::filesystem::path folder;
    /// The project's file; empty if it had none.
    QString origin;
    QDateTime time;
    /// A window ended while it brought this back, so that may be the cause.
    bool suspect = false;
};

/// The newest first.
std::vector<Leftover> findLeftovers();

/// Keeps a copy of all that a crash would lose in the user's data folder, until it is destroyed: unsaved
/// edits, runs and searches that have no place beside a project, and long runs as far as they have come.
class Recovery : public QObject {
    Q_OBJECT
public:
    /// Nothing is kept while `isWanted` says no.
    Recovery(Document& document, Lab& lab, const RunStore& store, std::function<bool()> isWanted);
    ~Recovery() override;

    /// Puts the leftover in place of the document, calls `replaced`, and adds its results to the lab. Throws
    /// when it cannot be read, and it then stays where it is.
    void restore(const Leftover& leftover, const std::function<void()>& replaced);
    /// Call it before a save, or a crash just after that would bring back older work than the file has.
    void catchUp();

signals:
    void problem(const QString& message);
    /// The copy is up to date.
    void written();

private:
    void schedule();
    void write();
    void writeWork();
    void writeRuns(const std::vector<const RunEntry*>& atRisk);
    std::vector<const RunEntry*> runsAtRisk() const;
    bool searchesAreAtRisk() const;
    void adoptRuns(const std::filesystem::path& from);
    void adoptSearches(const std::filesystem::path& from);
    const std::filesystem::path& folder();

    Document& document_;
    Lab& lab_;
    const RunStore& store_;
    std::function<bool()> isWanted_;
    /// Empty until there is something to keep.
    std::filesystem::path folder_;
    std::optional<FolderLock> lock_;
    /// What the work's file was written from; no plan when there is no such file.
    std::tuple<PlanPtr, QString, bool> written_;
    std::map<RunId, StoredRun> runs_;
    /// Empty until there is a folder.
    std::optional<SearchStore> searches_;
    int lastRunFolder_ = 0;
    QTimer soon_;
    /// Until then, runs in progress are not written again.
    QDeadlineTimer unfinishedDue_;
    bool warned_ = false;
};

} // namespace lrlab::ui
