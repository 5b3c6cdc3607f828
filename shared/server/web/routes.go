package web

// routes lists what a signed-in person can reach. A form names the page that shows its refusals.
func (s *site) routes() {
	type v = visit

	s.page("/{$}", (*v).historyPage)
	s.page("/alerts/{id}", (*v).alertPage)
	s.form("/alerts/{id}/{action}", (*v).rate, nil)
	s.form("/alerts/{id}", (*v).saveFeedback, (*v).alertPage)

	s.page("/start/sources", (*v).startSources)
	s.form("/start/sources", (*v).follow, (*v).startSources)
	s.form("/start/sources/import", (*v).importOPML, (*v).startSources)
	s.form("/start/sources/shared", (*v).followShared, (*v).startSources)
	s.page("/start/destinations", (*v).startDestinations)
	s.form("/start/destinations", (*v).startWithDestination, (*v).startDestinations)
	s.form("/start/destinations/{id}/test", (*v).startTestAgain, (*v).startDestinations)
	s.form("/start/destinations/{id}/delete", (*v).deleteDestination, (*v).startDestinations)
	s.page("/start/rate", (*v).startRating)

	s.page("/sources", (*v).sourcesPage)
	s.form("/sources", (*v).follow, (*v).sourcesPage)
	s.form("/sources/import", (*v).importOPML, (*v).sourcesPage)
	s.form("/sources/shared", (*v).followShared, (*v).sourcesPage)
	s.page("/sources/export", (*v).exportOPML)
	s.page("/sources/{id}", (*v).sourcePage)
	s.form("/sources/{id}", (*v).saveSource, (*v).sourcePage)
	s.form("/sources/{id}/mute", (*v).mute, (*v).sourcePage)
	s.form("/sources/{id}/credentials", (*v).saveCredentials, (*v).sourcePage)
	s.form("/sources/{id}/refresh", (*v).refresh, (*v).sourcePage)
	s.form("/sources/{id}/delete", (*v).unfollow, (*v).sourcePage)

	s.form("/inboxes", (*v).createInbox, (*v).sourcesPage)
	s.page("/inboxes/{id}", (*v).inboxPage)
	s.form("/inboxes/{id}", (*v).renameInbox, (*v).inboxPage)
	s.form("/inboxes/{id}/token", (*v).replaceInboxToken, (*v).inboxPage)
	s.form("/inboxes/{id}/delete", (*v).deleteInbox, (*v).inboxPage)

	s.page("/destinations", (*v).destinationsPage)
	s.form("/destinations", (*v).addDestination, (*v).destinationsPage)
	s.page("/destinations/{id}", (*v).destinationPage)
	s.form("/destinations/{id}", (*v).saveDestination, (*v).destinationPage)
	s.form("/destinations/{id}/test", (*v).testDestination, (*v).destinationPage)
	s.form("/destinations/{id}/resume", (*v).resume, (*v).destinationPage)
	s.form("/destinations/{id}/resend", (*v).resend, (*v).destinationPage)
	s.form("/destinations/{id}/secret", (*v).replaceSecret, (*v).destinationPage)
	s.form("/destinations/{id}/delete", (*v).deleteDestination, (*v).destinationPage)

	s.page("/rules", (*v).rulesPage)
	s.page("/rules/{id}", (*v).rulePage)
	s.form("/rules/{id}", (*v).saveRule, (*v).rulePage)
	s.form("/rules/{id}/move", (*v).moveRule, (*v).rulesPage)
	s.form("/rules/{id}/delete", (*v).deleteRule, (*v).rulesPage)

	s.page("/filter", (*v).filterPage)
	s.form("/filter/budget", (*v).saveBudget, (*v).filterPage)
	s.form("/filter/interests", (*v).saveInterests, (*v).filterPage)

	s.page("/settings", (*v).settingsPage)
	s.form("/settings", (*v).saveSettings, (*v).settingsPage)
	s.form("/settings/tokens", (*v).createToken, (*v).settingsPage)
	s.form("/settings/tokens/{id}/delete", (*v).deleteToken, (*v).settingsPage)
	s.form("/settings/link", (*v).linkForDevice, (*v).settingsPage)
	s.page("/settings/export", (*v).exportData)
	s.form("/settings/delete", (*v).deleteData, (*v).settingsPage)
	s.form("/signout", (*v).signOut, nil)

	s.page("/team", (*v).teamPage)
	s.form("/team", (*v).saveTeam, (*v).teamPage)
	s.form("/team/invite", (*v).invite, (*v).teamPage)
	s.form("/team/channels", (*v).createChannel, (*v).teamPage)
	s.page("/team/{id}", (*v).memberPage)
	s.form("/team/{id}", (*v).saveMember, (*v).memberPage)
	s.form("/team/{id}/link", (*v).inviteAgain, (*v).memberPage)
	s.form("/team/{id}/delete", (*v).removeMember, (*v).memberPage)
}
