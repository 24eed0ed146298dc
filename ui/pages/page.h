#pragma once

#include "core/lab/run_entry.h"

#include <QWidget>

namespace lrlab::ui {

class CeilingSwitch;
class Document;
class Lab;
class PageTabs;
class Plot;
class Replay;

/// What a page is made with.
struct PageContext {
    Document& document;
    Lab& lab;
    Replay& replay;
    CeilingSwitch& ceiling;
    /// For a page that leads to another. It has not all its pages until the window is made.
    PageTabs& tabs;
};

/// One way of looking at the design and its runs. ui/window/pages.cpp lists them.
class Page : public QWidget {
    Q_OBJECT
public:
    /// The one that Save Plot and Copy Plot take.
    virtual Plot& plot() const = 0;
    /// For the right-hand column, in place of the runs; null for those. It is asked again after each edit.
    virtual QWidget* sidePanel() const { return nullptr; }
    /// Otherwise the table of groups folds while it is shown.
    virtual bool usesGroups() const { return false; }
    /// It plays frame by frame under controls of its own, so other plots sleep and an audience needs no
    /// toolbar.
    virtual bool plays() const { return false; }
    /// Whether a run that Train begins can be followed here.
    virtual bool showsNewRun() const { return false; }

    /// Called on every page when the tab `id` is shown.
    virtual void followTab(const QString& /*id*/) {}
    /// The user has clicked a run's card.
    virtual void showRun(int /*number*/) {}
    /// Another project has been opened.
    virtual void startOver() {}
    /// Hides the controls that an audience need not see.
    virtual void setPresenting(bool /*presenting*/) {}

signals:
    void problem(const QString& message);
    void notice(const QString& message);
    /// For the status line.
    void done(const QString& message);
    /// After a change that the user may not have meant, which the next undo takes back.
    void undoOffered(const QString& message);
    void replayWanted(const lrlab::RunEntry& entry);

protected:
    /// Passes on what the plot reports.
    void relay(const Plot& plot);
};

/// A tab. Two entries with the same `make` share one widget.
struct PageEntry {
    /// As lessons name it.
    QString id;
    QString title;
    /// With its mnemonic.
    QString menuText;
    QString purpose;
    Page* (*make)(const PageContext&) = nullptr;
};

template <class Kind> Page* makePage(const PageContext& context) { return new Kind(context); }

} // namespace lrlab::ui
