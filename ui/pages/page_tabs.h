#pragma once

#include "ui/pages/page.h"

class QBoxLayout;
class QStackedWidget;
class QTabBar;

namespace lrlab::ui {

/// The middle of the window: a tab for each entry of a list of pages.
class PageTabs : public QWidget {
    Q_OBJECT
public:
    PageTabs();

    /// Makes the pages. The first tab is shown.
    void setPages(std::vector<PageEntry> entries, const PageContext& context);
    const std::vector<PageEntry>& entries() const { return entries_; }
    /// Each once.
    QList<Page*> pages() const;

    const QString& currentId() const;
    Page& current() const;
    /// Both throw an out_of_range for an id that no entry has.
    Page& page(const QString& id) const { return *widgets_.at(placeOf(id)); }
    void showPage(const QString& id);
    /// Shows the tab that many after this one, going round.
    void turn(int tabs);

    /// The page of that class, which must be in the list.
    template <class Kind> Kind& page() const {
        return static_cast<Kind&>(*widgets_.at(placeOf(makePage<Kind>)));
    }
    /// The same, shown.
    template <class Kind> Kind& open() {
        showPage(entries_.at(placeOf(makePage<Kind>)).id);
        return page<Kind>();
    }

    /// At the two ends of the row of tabs.
    void addCorners(QWidget* left, QWidget* right);

signals:
    void pageChanged();
    void tabClicked();

private:
    std::size_t placeOf(Page* (*make)(const PageContext&)) const;
    std::size_t placeOf(const QString& id) const;
    void followTab();

    QTabBar* tabs_;
    QBoxLayout* heading_;
    QStackedWidget* stack_;
    std::vector<PageEntry> entries_;
    /// One for each entry.
    std::vector<Page*> widgets_;
};

} // namespace lrlab::ui
