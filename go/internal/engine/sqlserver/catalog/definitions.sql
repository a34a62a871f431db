{{defined}}
