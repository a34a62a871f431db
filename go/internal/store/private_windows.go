package store

import "golang.org/x/sys/windows"

// makePrivate leaves a folder open to this user alone. All that it holds inherits that, now and later.
func makePrivate(dir string) error {
	user, err := windows.GetCurrentProcessToken().GetTokenUser()
	if err != nil {
		return err
	}
	// P takes nothing from the parent, OICI hands the entry down to files and folders, and FA is full access.
	wanted, err := windows.SecurityDescriptorFromString("D:PAI(A;OICI;FA;;;" + user.User.Sid.String() + ")")
	if err != nil {
		return err
	}
	// Setting it visits every file in the folder, which is too slow for each call.
	present, err := windows.GetNamedSecurityInfo(dir, windows.SE_FILE_OBJECT, windows.DACL_SECURITY_INFORMATION)
	if err == nil && present != nil && present.String() == wanted.String() {
		return nil
	}
	list, _, err := wanted.DACL()
	if err != nil {
		return err
	}
	const onlyThisList = windows.DACL_SECURITY_INFORMATION | windows.PROTECTED_DACL_SECURITY_INFORMATION
	return windows.SetNamedSecurityInfo(dir, windows.SE_FILE_OBJECT, onlyThisList, nil, nil, list, nil)
}
