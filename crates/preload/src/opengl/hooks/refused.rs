//! The functions of OpenGL up to 4.6 and of ES that may change a picture and are not followed.
//!
//! They are listed for games that link them. One that is fetched by name gets a stub anyway.

refused! {
    glAccum glActiveShaderProgram glAlphaFuncx glArrayElement glBeginConditionalRender
    glBeginQueryIndexed glBeginTransformFeedback glBindBuffersBase glBindBuffersRange
    glBindImageTexture glBindImageTextures glBindProgramPipeline glBindSamplers glBindTextureUnit
    glBindTextures glBindVertexBuffer glBindVertexBuffers glBitmap glBlendBarrier
    glBlendEquationSeparatei glBlendEquationi glBlendFuncSeparatei glBlendFunci
    glBlitNamedFramebuffer glClampColor glClearBufferData glClearBufferSubData glClearColorx
    glClearDepthx glClearNamedBufferData glClearNamedBufferSubData glClearNamedFramebufferfi
    glClearNamedFramebufferfv glClearNamedFramebufferiv glClearNamedFramebufferuiv glClearTexImage
    glClearTexSubImage glClipControl glColor4x glColorP3ui glColorP3uiv glColorP4ui glColorP4uiv
    glCompressedTexImage1D glCompressedTexSubImage1D glCompressedTextureSubImage1D
    glCompressedTextureSubImage2D glCompressedTextureSubImage3D glCopyImageSubData
    glCopyNamedBufferSubData glCopyPixels glCopyTexImage1D glCopyTexSubImage1D
    glCopyTextureSubImage1D glCopyTextureSubImage2D glCopyTextureSubImage3D glCreateBuffers
    glCreateFramebuffers glCreateProgramPipelines glCreateQueries glCreateRenderbuffers
    glCreateSamplers glCreateShaderProgramv glCreateTextures glCreateTransformFeedbacks
    glCreateVertexArrays glDepthRangeArrayv glDepthRangeIndexed glDepthRangex
    glDisableVertexArrayAttrib glDispatchCompute glDispatchComputeIndirect glDrawArraysIndirect
    glDrawArraysInstancedBaseInstance glDrawElementsIndirect glDrawElementsInstancedBaseInstance
    glDrawElementsInstancedBaseVertexBaseInstance glDrawPixels glDrawTransformFeedback
    glDrawTransformFeedbackInstanced glDrawTransformFeedbackStream
    glDrawTransformFeedbackStreamInstanced glEnableVertexArrayAttrib glEndConditionalRender
    glEndTransformFeedback glEvalCoord1d glEvalCoord1dv glEvalCoord1f glEvalCoord1fv glEvalCoord2d
    glEvalCoord2dv glEvalCoord2f glEvalCoord2fv glEvalMesh1 glEvalMesh2 glEvalPoint1 glEvalPoint2
    glFeedbackBuffer glFlushMappedNamedBufferRange glFogCoordd glFogCoorddv glFogCoordf glFogCoordfv
    glFramebufferParameteri glFrustumf glFrustumx glGenerateTextureMipmap glGetCompressedTexImage
    glGetCompressedTextureImage glGetCompressedTextureSubImage glGetTextureImage
    glGetTextureSubImage glGetnCompressedTexImage glGetnTexImage glInterleavedArrays
    glInvalidateTexImage glInvalidateTexSubImage glLineWidthx glLoadMatrixx glMap1d glMap1f glMap2d
    glMap2f glMapGrid1d glMapGrid1f glMapGrid2d glMapGrid2f glMapNamedBuffer glMapNamedBufferRange
    glMultMatrixx glMultiDrawArraysIndirect glMultiDrawArraysIndirectCount
    glMultiDrawElementsIndirect glMultiDrawElementsIndirectCount glMultiTexCoord4x
    glMultiTexCoordP1ui glMultiTexCoordP1uiv glMultiTexCoordP2ui glMultiTexCoordP2uiv
    glMultiTexCoordP3ui glMultiTexCoordP3uiv glMultiTexCoordP4ui glMultiTexCoordP4uiv
    glNamedBufferData glNamedBufferStorage glNamedBufferSubData glNamedFramebufferDrawBuffer
    glNamedFramebufferDrawBuffers glNamedFramebufferParameteri glNamedFramebufferReadBuffer
    glNamedFramebufferRenderbuffer glNamedFramebufferTexture glNamedFramebufferTextureLayer
    glNamedRenderbufferStorage glNamedRenderbufferStorageMultisample glNormal3x glNormalP3ui
    glNormalP3uiv glOrthof glOrthox glPassThrough glPatchParameterfv glPatchParameteri
    glPauseTransformFeedback glPixelMapfv glPixelMapuiv glPixelMapusv glPixelTransferf
    glPixelTransferi glPointParameterx glPointParameterxv glPointSizex glPolygonOffsetClamp
    glPolygonOffsetx glPrimitiveBoundingBox glProgramBinary glProgramUniform1d glProgramUniform1dv
    glProgramUniform2d glProgramUniform2dv glProgramUniform3d glProgramUniform3dv glProgramUniform4d
    glProgramUniform4dv glProgramUniformMatrix2dv glProgramUniformMatrix2x3dv
    glProgramUniformMatrix2x4dv glProgramUniformMatrix3dv glProgramUniformMatrix3x2dv
    glProgramUniformMatrix3x4dv glProgramUniformMatrix4dv glProgramUniformMatrix4x2dv
    glProgramUniformMatrix4x3dv glRasterPos2d glRasterPos2dv glRasterPos2f glRasterPos2fv
    glRasterPos2i glRasterPos2iv glRasterPos2s glRasterPos2sv glRasterPos3d glRasterPos3dv
    glRasterPos3f glRasterPos3fv glRasterPos3i glRasterPos3iv glRasterPos3s glRasterPos3sv
    glRasterPos4d glRasterPos4dv glRasterPos4f glRasterPos4fv glRasterPos4i glRasterPos4iv
    glRasterPos4s glRasterPos4sv glReadnPixels glRenderMode glResumeTransformFeedback glRotatex
    glScalex glScissorArrayv glScissorIndexed glScissorIndexedv glSecondaryColorP3ui
    glSecondaryColorP3uiv glSelectBuffer glShaderBinary glShaderStorageBlockBinding
    glSpecializeShader glTexCoordP1ui glTexCoordP1uiv glTexCoordP2ui glTexCoordP2uiv glTexCoordP3ui
    glTexCoordP3uiv glTexCoordP4ui glTexCoordP4uiv glTexEnvx glTexEnvxv glTexParameterx
    glTexParameterxv glTexStorage2DMultisample glTexStorage3DMultisample glTextureBuffer
    glTextureBufferRange glTextureParameterIiv glTextureParameterIuiv glTextureParameterf
    glTextureParameterfv glTextureParameteri glTextureParameteriv glTextureStorage1D
    glTextureStorage2D glTextureStorage2DMultisample glTextureStorage3D
    glTextureStorage3DMultisample glTextureSubImage1D glTextureSubImage2D glTextureSubImage3D
    glTextureView glTransformFeedbackBufferBase glTransformFeedbackBufferRange glTranslatex
    glUniform1d glUniform1dv glUniform2d glUniform2dv glUniform3d glUniform3dv glUniform4d
    glUniform4dv glUniformMatrix2dv glUniformMatrix2x3dv glUniformMatrix2x4dv glUniformMatrix3dv
    glUniformMatrix3x2dv glUniformMatrix3x4dv glUniformMatrix4dv glUniformMatrix4x2dv
    glUniformMatrix4x3dv glUniformSubroutinesuiv glUnmapNamedBuffer glUseProgramStages
    glVertexArrayAttribBinding glVertexArrayAttribFormat glVertexArrayAttribIFormat
    glVertexArrayAttribLFormat glVertexArrayBindingDivisor glVertexArrayElementBuffer
    glVertexArrayVertexBuffer glVertexArrayVertexBuffers glVertexAttribBinding glVertexAttribFormat
    glVertexAttribIFormat glVertexAttribL1d glVertexAttribL1dv glVertexAttribL2d glVertexAttribL2dv
    glVertexAttribL3d glVertexAttribL3dv glVertexAttribL4d glVertexAttribL4dv glVertexAttribLFormat
    glVertexAttribLPointer glVertexAttribP1ui glVertexAttribP1uiv glVertexAttribP2ui
    glVertexAttribP2uiv glVertexAttribP3ui glVertexAttribP3uiv glVertexAttribP4ui
    glVertexAttribP4uiv glVertexBindingDivisor glVertexP2ui glVertexP2uiv glVertexP3ui glVertexP3uiv
    glVertexP4ui glVertexP4uiv glViewportArrayv glViewportIndexedf glViewportIndexedfv glWindowPos2d
    glWindowPos2dv glWindowPos2f glWindowPos2fv glWindowPos2i glWindowPos2iv glWindowPos2s
    glWindowPos2sv glWindowPos3d glWindowPos3dv glWindowPos3f glWindowPos3fv glWindowPos3i
    glWindowPos3iv glWindowPos3s glWindowPos3sv
}
