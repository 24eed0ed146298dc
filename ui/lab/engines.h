#pragma once

#include "core/client/engine_pool.h"
#include "core/lab/lab_host.h"
#include "ui/lab/engine_watcher.h"

#include <QSet>
#include <QTimer>

namespace lrlab::ui {

/// The processes of the chosen engines, which saved_engines.h names by id, as one pool.
class Engines : public QObject {
    Q_OBJECT
public:
    enum class State : std::uint8_t { Off, Waiting, Ready, Lost };

    /// `builtIn` starts an engine on this computer, and takes `--device`. `receive` may throw a
    /// ProtocolError.
    Engines(QStringList builtIn, QString chosen, std::function<void(const Event&)> receive);

    /// The program and arguments that start an engine on this computer.
    const QStringList& builtIn() const { return builtIn_; }

    /// The one that trains.
    const QString& chosen() const { return chosen_; }
    /// Runs in progress on the last one move to it. It is started if it is not running.
    void choose(const QString& id);
    /// Those that take a share of maps, repeats and trials.
    const QStringList& sharers() const { return sharers_; }
    void setShares(const QString& id, bool shares);
    /// For one whose settings have changed. With no `newId` it is gone.
    void replace(const QString& id, const QString& newId);

    const EngineScript& script() const { return script_; }
    /// Ends every engine, and tells none of their runs.
    void reset(EngineScript script);
    /// Starts the chosen ones, unless some engine is running.
    void start();
    bool running() const { return !workers_.empty(); }
    void send(Request request);
    /// Ends those that are ready, and reports them lost for the given reason.
    void abandon(const QString& reason);

    State stateOf(const QString& id) const;
    /// Of its first process that is ready; else null.
    const event::Hello* helloOf(const QString& id) const;
    /// Of its first process; 0 when it has none.
    qint64 processId(const QString& id) const;
    const EnginePool& pool() const { return pool_; }
    /// Processes that have yet to say hello.
    int waitingCount() const;

signals:
    void changed();
    /// The engine that had the checkpoints no longer leads.
    void leadReplaced();
    /// `what` is a sentence. Unless it was the last, its runs go to the others.
    void lost(const QString& what, bool wasLast);
    void logged(const QString& text);

private:
    struct Worker {
        QString id;
        EnginePool::MemberId member = 0;
        EngineWatcher* process = nullptr;
    };

    Strings commandOf(const QString& id) const;
    void launch(const QString& id);
    void launchOne(const QString& id);
    void end(const std::function<bool(const Worker&)>& which);
    /// Ends those that are no longer wanted, and lets the chosen one lead.
    void settle();
    void lose(EnginePool::MemberId member, const QString& reason);
    void deliver();

    QStringList builtIn_;
    QString chosen_;
    QStringList sharers_;
    EngineScript script_;
    std::function<void(const Event&)> receive_;
    EnginePool pool_;
    std::optional<EnginePool::MemberId> lead_;
    std::vector<Worker> workers_;
    QSet<QString> lost_;
    /// Delivers the events that the pool makes itself, once the sender has done.
    QTimer soon_;
};

} // namespace lrlab::ui
