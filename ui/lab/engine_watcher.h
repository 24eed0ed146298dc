#pragma once

#include "core/client/engine_process.h"

#include <QObject>
#include <QStringDecoder>

#include <map>

class QSocketNotifier;

namespace lrlab::ui {

/// Drives an `EngineProcess` from Qt's event loop, which is the only place that its news comes from.
class EngineWatcher : public QObject {
    Q_OBJECT
public:
    /// `receive` gets each event, and may throw a ProtocolError.
    explicit EngineWatcher(std::function<void(const Event&)> receive, QObject* parent = nullptr)
        : QObject(parent), receive_(std::move(receive)) {}
    ~EngineWatcher() override { discard(); }

    /// `command` gives a program and its arguments. If it throws or that cannot be started, the engine is
    /// reported lost once the caller is done.
    void start(const std::function<Strings()>& command);
    qint64 processId() const { return process_ ? process_->id() : 0; }
    void send(const Request& request);

    /// Ends the process and reports it lost for the given reason.
    void abandon(const QString& reason);
    /// Ends the process without a word.
    void discard();

signals:
    /// `reason` completes the sentence "The engine …".
    void lost(const QString& reason);
    /// What it wrote to its standard error.
    void logged(const QString& text);

private:
    void watch();
    void takeNews();

    std::function<void(const Event&)> receive_;
    std::optional<EngineProcess> process_;
    std::map<int, QSocketNotifier*> notifiers_;
    /// A character may be cut between two reads.
    QStringDecoder errorText_{QStringDecoder::Utf8};
};

} // namespace lrlab::ui
