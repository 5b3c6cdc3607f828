package web

import (
	"feedme/shared/domain"
	"feedme/shared/wire"
)

func (v *visit) auditPage() error {
	if !v.Person().Admin {
		return domain.ErrNotFound
	}
	cursor, err := v.cursor()
	if err != nil {
		return err
	}
	page, err := v.svc.Accounts.AuditLog(v.ctx, v.caller, "", wire.Paging{Cursor: cursor})
	if err != nil {
		return err
	}
	return v.render("audit", "Audit log", page)
}
