#pragma once

#include "core/base/folder_lock.h"
#include "core/lab/search_store.h"
#include "core/lab/stored_run.h"
#include "ui/lab/lab.h"

namespace lrlab::ui {

/// Mirrors the lab's kept runs, range tests and maps in the folder `NAME-runs` beside the project, as they
/// end and change. Several windows may do so at once: a new run gets a folder that nobody has, and no run's
/// files are deleted while another window could have it in its list.
class RunStore : public QObject {
    Q_OBJECT
public:
    explicit RunStore(Lab& lab, QObject* parent = nullptr);

    /// Adds what the project has stored to the lab. `projectPath` is empty for a project with no file.
    void open(const QString& projectPath);
    /// For when the project has been saved, perhaps under a new name.
    void saveBeside(const QString& projectPath);
    /// Stores runs in progress as far as they have come.
    void storeUnfinished() { sync(true); }
    /// For the end: does that, and makes removals final.
    void flush();
    /// Whether another window has the runs of the project at that path.
    bool isOpenElsewhere(const QString& projectPath) const;
    /// Flushes, and takes the stored runs out of the lab.
    void close();
    /// False while the project has no file, or writing has failed.
    bool isStoring() const { return !folder_.empty() && !failed_; }

    /// The numbers of the kept runs that a restart would lose.
    std::vector<int> unstored() const;

    /// For the faults that `SearchStore::read` returns, of which there must be one.
    static QString unreadSearchesText(const Strings& faults);

signals:
    void problem(const QString& message);
    void notice(const QString& message);
    /// Runs have been stored, or there is another folder for them.
    void changed();

private:
    using StoredRuns = std::map<RunId, StoredRun>;

    /// A log in progress is written now and then.
    bool isDue(const RunEntry& entry) const;
    void sync(bool unfinishedToo);
    void purgeRemoved(const std::filesystem::path& folder, const StoredRuns& runs);
    void store(const RunEntry& entry);
    /// Lets other windows know that this one uses the folder.
    void announceUse();
    std::filesystem::path claimFolder(int number);

    Lab& lab_;
    /// Empty while the project has no file.
    std::filesystem::path projectFile_;
    std::filesystem::path folder_;
    StoredRuns stored_;
    /// What lies beside the names that the project had before Save As.
    std::map<std::filesystem::path, StoredRuns> earlier_;
    std::map<std::filesystem::path, FolderLock> locks_;
    /// For the present folder and those earlier ones.
    std::map<std::filesystem::path, SearchStore> searches_;
    /// Nothing more is tried until the next save.
    bool failed_ = false;
};

} // namespace lrlab::ui
