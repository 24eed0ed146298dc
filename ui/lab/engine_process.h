#pragma once

#include "core/protocol/wire.h"

#include <QObject>
#include <QStringDecoder>
#include <QStringList>

class QProcess;

namespace lrlab::ui {

/// An engine in a child process. Nothing here waits for it.
class EngineProcess : public QObject {
    Q_OBJECT
public:
    /// `receive` gets each event, and may throw a ProtocolError.
    EngineProcess(std::function<void(const Event&)> receive, QObject* parent = nullptr);
    ~EngineProcess() override;

    /// `command` is a program and its arguments. An engine that is running is ended first.
    void start(const QStringList& command);
    bool running() const { return process_ != nullptr; }
    qint64 processId() const;
    void send(const Request& request);

    /// Ends the process and reports it lost for the given reason.
    void abandon(const QString& reason);

    /// Ends the process without a word, and deletes this once it has gone.
    void retire();

signals:
    /// `reason` completes the sentence "The engine …".
    void lost(const QString& reason);
    /// What it wrote to its standard error.
    void logged(const QString& text);

private:
    void readEvents();
    void readErrors();
    QString exitReason();
    void discard();

    std::function<void(const Event&)> receive_;
    QProcess* process_ = nullptr;
    bool flushing_ = false;
    LineBuffer lines_;
    QByteArray lastErrors_;
    /// A character may be cut between two reads.
    QStringDecoder errorText_{QStringDecoder::Utf8};
};

} // namespace lrlab::ui
