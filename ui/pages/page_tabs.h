#pragma once

#include "ui/pages/page.h"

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

    /// Sends `roomWanted`.
    void askForRoom();

signals:
    void pageChanged();
    void tabClicked();
    /// True while the page needs the room of the table of groups, and has little use for it.
    void roomWanted(bool wanted);

protected:
    void resizeEvent(QResizeEvent* event) override;

private:
    std::size_t placeOf(Page* (*make)(const PageContext&)) const;
    std::size_t placeOf(const QString& id) const;
    void followTab();

    QTabBar* tabs_;
    QStackedWidget* stack_;
    std::vector<PageEntry> entries_;
    /// One for each entry.
    std::vector<Page*> widgets_;
};

} // namespace lrlab::ui
