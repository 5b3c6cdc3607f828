package web

import (
	"feedme/shared/notify/link"
	"feedme/shared/service/accounts"
)

// guestRoutes lists what needs no sign-in.
func (s *site) guestRoutes() {
	s.handle("GET "+accounts.SignInPath+"{token}", withFlash((*visit).signInPage))
	s.handle("POST "+accounts.SignInPath+"{token}", sameOrigin((*visit).signIn))
	s.handle("GET /deleted", withFlash((*visit).deletedPage))

	s.guestPage(link.AlertPath+"{token}", (*visit).linkPage)
	s.guestPage(link.AlertPath+"{token}/{action}", (*visit).linkPage)
	s.guestForm(link.AlertPath+"{token}/{action}", (*visit).followLink)
	s.handle("OPTIONS "+link.AlertPath+"{token}/{action}", anyOrigin((*visit).preflight))
	s.guestPage(link.GroupPath+"{token}", (*visit).groupPage)
}

// routes lists what a signed-in person can reach. A form names the page that shows its refusals.
func (s *site) routes() {
	s.page("/{$}", (*visit).historyPage)
	s.page("/alerts/{id}", (*visit).alertPage)
	s.form("/alerts/{id}/{action}", (*visit).rate, "/")
	s.form("/alerts/{id}", (*visit).saveFeedback, "/alerts/{id}")

	s.page("/start/sources", (*visit).startSources)
	s.form("/start/sources", (*visit).follow, "/start/sources")
	s.form("/start/sources/import", (*visit).importOPML, "/start/sources")
	s.page("/start/sources/imported", (*visit).importedPage)
	s.form("/start/sources/shared", (*visit).followShared, "/start/sources")
	s.page("/start/destinations", (*visit).startDestinations)
	s.form("/start/destinations", (*visit).startWithDestination, "/start/destinations")
	s.form("/start/destinations/{id}/test", (*visit).startTestAgain, "/start/destinations")
	s.form("/start/destinations/{id}/delete", (*visit).deleteDestination, "/start/destinations")
	s.form("/start/destinations/cap", (*visit).startWithDailyCap, "/start/destinations")
	s.page("/start/rate", (*visit).startRating)
	s.form("/start/rate/{id}", (*visit).answer, "/start/rate")

	s.page("/teach", (*visit).teachPage)
	s.form("/teach/{id}", (*visit).answer, "/teach")
	s.page("/examples", (*visit).examplesPage)
	s.form("/examples", (*visit).addTypedExamples, "/examples")
	s.form("/examples/import", (*visit).importExamples, "/examples")
	s.form("/examples/{id}/delete", (*visit).deleteExample, "/examples")
	s.form("/examples/delete", (*visit).deleteExamples, "/examples")

	s.page("/sources", (*visit).sourcesPage)
	s.form("/sources", (*visit).follow, "/sources")
	s.form("/sources/import", (*visit).importOPML, "/sources")
	s.page("/sources/imported", (*visit).importedPage)
	s.form("/sources/shared", (*visit).followShared, "/sources")
	s.page("/sources/export", (*visit).exportOPML)
	s.page("/sources/several", (*visit).severalPage)
	s.form("/sources/several", (*visit).changeSeveral, "/sources/several")
	s.form("/sources/several/delete", (*visit).unfollowSeveral, "/sources/several")
	s.page("/sources/{id}", (*visit).sourcePage)
	s.form("/sources/{id}", (*visit).saveSource, "/sources/{id}")
	s.form("/sources/{id}/mute", (*visit).mute, "/sources/{id}")
	s.form("/sources/{id}/credentials", (*visit).saveCredentials, "/sources/{id}")
	s.form("/sources/{id}/credentials/remove", (*visit).removeCredentials, "/sources/{id}")
	s.form("/sources/{id}/address", (*visit).saveAddress, "/sources/{id}")
	s.form("/sources/{id}/share", (*visit).shareSource, "/sources/{id}")
	s.form("/sources/{id}/refresh", (*visit).refresh, "/sources/{id}")
	s.form("/sources/{id}/delete", (*visit).unfollow, "/sources/{id}")

	s.form("/inboxes", (*visit).createInbox, "/sources")
	s.page("/inboxes/{id}", (*visit).inboxPage)
	s.form("/inboxes/{id}", (*visit).renameInbox, "/inboxes/{id}")
	s.form("/inboxes/{id}/mapping", (*visit).saveMapping, "/inboxes/{id}")
	s.form("/inboxes/{id}/accept", (*visit).acceptRefused, "/inboxes/{id}")
	s.form("/inboxes/{id}/token", (*visit).replaceInboxToken, "/inboxes/{id}")
	s.form("/inboxes/{id}/delete", (*visit).deleteInbox, "/inboxes/{id}")

	s.page("/destinations", (*visit).destinationsPage)
	s.form("/destinations", (*visit).addDestination, "/destinations")
	s.page("/destinations/{id}", (*visit).destinationPage)
	s.form("/destinations/{id}", (*visit).saveDestination, "/destinations/{id}")
	s.form("/destinations/{id}/test", (*visit).testDestination, "/destinations/{id}")
	s.form("/destinations/{id}/resume", (*visit).resume, "/destinations/{id}")
	s.form("/destinations/{id}/resend", (*visit).resend, "/destinations/{id}")
	s.form("/destinations/{id}/secret", (*visit).replaceSecret, "/destinations/{id}")
	s.form("/destinations/{id}/delete", (*visit).deleteDestination, "/destinations/{id}")

	s.page("/rules", (*visit).rulesPage)
	s.page("/rules/{id}", (*visit).rulePage)
	s.form("/rules/{id}", (*visit).saveRule, "/rules/{id}")
	s.form("/rules/{id}/move", (*visit).moveRule, "/rules")
	s.form("/rules/{id}/delete", (*visit).deleteRule, "/rules")
	s.form("/rules/restore", (*visit).restoreRule, "/rules")

	s.page("/lists", (*visit).newListPage)
	s.form("/lists", (*visit).createList, "/lists")
	s.page("/lists/{id}", (*visit).listPage)
	s.form("/lists/{id}", (*visit).saveList, "/lists/{id}")
	s.form("/lists/{id}/delete", (*visit).deleteList, "/lists/{id}")

	s.page("/filter", (*visit).filterPage)
	s.form("/filter/budget", (*visit).saveBudget, "/filter")
	s.form("/filter/interests", (*visit).saveInterests, "/filter")

	s.page("/settings", (*visit).settingsPage)
	s.form("/settings", (*visit).saveSettings, "/settings")
	s.form("/settings/tokens", (*visit).createToken, "/settings")
	s.form("/settings/tokens/{id}/delete", (*visit).deleteToken, "/settings")
	s.form("/settings/link", (*visit).linkForDevice, "/settings")
	s.form("/settings/browsers/{id}/delete", (*visit).signOutBrowser, "/settings")
	s.form("/settings/browsers/delete", (*visit).signOutOthers, "/settings")
	s.page("/settings/export", (*visit).exportData)
	s.form("/settings/delete", (*visit).deleteAccount, "/settings")
	s.form("/signout", (*visit).signOut, "/")

	s.page("/team", (*visit).teamPage)
	s.form("/team", (*visit).saveTeam, "/team")
	s.form("/team/invite", (*visit).invite, "/team")
	s.form("/team/channels", (*visit).createChannel, "/team")
	s.page("/team/{id}", (*visit).memberPage)
	s.form("/team/{id}", (*visit).saveMember, "/team/{id}")
	s.form("/team/{id}/link", (*visit).inviteAgain, "/team/{id}")
	s.form("/team/{id}/secrets", (*visit).replaceSecrets, "/team")
	s.form("/team/{id}/secrets/keep", (*visit).keepSecrets, "/team")
	s.form("/team/{id}/delete", (*visit).removeMember, "/team/{id}")
}
